//! Which of NVIDIA's GPUs `CUDA_VISIBLE_DEVICES` allows.
//!
//! A scheduler gives a job its GPUs by that variable, but only CUDA heeds it. It names them by UUID or
//! by CUDA's number, and the graphics interfaces know them by their place on the PCI bus.

use std::path::Path;

use crate::platform::environment;
use crate::platform::files::fs;

pub(super) const VARIABLE: &str = "CUDA_VISIBLE_DEVICES";

/// NVIDIA's, on the PCI bus.
pub(super) const VENDOR: u32 = 0x10de;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Card {
    /// Such as `0000:3b:00.0`. Like the UUID, it is empty if it is not known.
    pub(super) bus: String,
    pub(super) model: String,
    pub(super) uuid: String,
}

/// The cards that this process may open, which are the ones that CUDA numbers. Only Linux tells.
pub(super) fn cards_of_driver(root: &Path) -> Vec<Card> {
    let card = |folder: fs::DirEntry| {
        let text = fs::read_to_string(folder.path().join("information")).ok()?;
        let field = |label| text.lines().find_map(|line| Some(line.strip_prefix(label)?.trim()));
        fs::File::open(root.join(format!("dev/nvidia{}", field("Device Minor:")?))).ok()?;
        Some(Card {
            bus: folder.file_name().to_string_lossy().to_lowercase(),
            model: field("Model:")?.into(),
            uuid: field("GPU UUID:").unwrap_or_default().to_lowercase(),
        })
    };
    let folders = fs::read_dir(root.join("proc/driver/nvidia/gpus"));
    folders.into_iter().flatten().flatten().filter_map(card).collect()
}

pub(super) struct Visible {
    pub(super) list: String,
    is_in_bus_order: bool,
}

impl Visible {
    /// `None` if all are.
    pub(super) fn from_environment() -> Option<Self> {
        Some(Visible {
            list: environment::text(VARIABLE)?,
            is_in_bus_order: environment::text("CUDA_DEVICE_ORDER")
                .is_some_and(|it| it == "PCI_BUS_ID"),
        })
    }

    /// The place in `buses` of the first adapter that is sure to be allowed, or why there is none.
    pub(super) fn choose(
        &self,
        buses: &[&str],
        mut cards: Vec<Card>,
    ) -> Result<usize, &'static str> {
        cards.sort();
        // By default CUDA puts the fastest first, and does not say how it judges.
        let is_order_known =
            self.is_in_bus_order || cards.iter().all(|card| card.model == cards[0].model);
        let (mut named, mut doubt) = (Vec::new(), "it leaves out every NVIDIA GPU");
        let mut numbers = vec![false; cards.len()];
        // As in CUDA, the list ends at the first entry that names no GPU.
        for entry in self.list.to_lowercase().split(',').map(str::trim) {
            let mut with_uuid = cards.iter().filter(|card| card.uuid.starts_with(entry));
            match entry.parse::<usize>() {
                Ok(number) if number < cards.len() => {
                    numbers[number] = true;
                    named.extend(is_order_known.then_some(&cards[number]));
                    doubt = "which adapter that is cannot be told; if the GPUs differ, set \
                             CUDA_DEVICE_ORDER=PCI_BUS_ID";
                }
                _ if entry.starts_with("gpu-") || entry.starts_with("mig-") => {
                    doubt = "no adapter is known to have that UUID";
                    let (Some(card), None) = (with_uuid.next(), with_uuid.next()) else { break };
                    named.push(card);
                }
                _ => break,
            }
        }
        let are_placed = cards.iter().all(|card| !card.bus.is_empty());
        let place = |card: &&Card| buses.iter().position(|bus| bus.eq_ignore_ascii_case(&card.bus));
        let allows_all = buses.len() <= cards.len() && numbers.iter().all(|&is_named| is_named);
        let first = named.iter().filter(|_| are_placed).find_map(place);
        first.or(allows_all.then_some(0)).ok_or(doubt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cards(models: [&str; 3]) -> Vec<Card> {
        let card = |(number, model): (usize, &str)| Card {
            bus: format!("0000:0{number}:00.0"),
            model: model.into(),
            uuid: format!("gpu-a{number}00"),
        };
        models.into_iter().enumerate().map(card).rev().collect()
    }

    fn chosen(list: &str, is_in_bus_order: bool, cards: Vec<Card>) -> Option<usize> {
        let buses = ["0000:02:00.0", "0000:00:00.0", "0000:01:00.0"];
        Visible { list: list.into(), is_in_bus_order }.choose(&buses, cards).ok()
    }

    #[test]
    fn only_a_gpu_that_is_named_is_taken() {
        for (list, expected) in [
            ("0", Some(1)),
            ("1,2", Some(2)),
            ("GPU-a2", Some(0)),
            ("", None),
            ("-1", None),
            ("NoDevFiles", None),
            ("3,0", None),
            ("GPU-a", None),
            ("MIG-a100", None),
        ] {
            assert_eq!(chosen(list, false, cards(["H100"; 3])), expected, "{list}");
        }
    }

    #[test]
    fn a_number_is_not_guessed_at() {
        let mixed = || cards(["T4", "H100", "T4"]);
        assert_eq!(chosen("0", false, mixed()), None);
        assert_eq!(chosen("0", true, mixed()), Some(1));
        assert_eq!(chosen("GPU-a100", false, mixed()), Some(2));
        assert_eq!(chosen("2,0,1", false, mixed()), Some(0));
        let unplaced = mixed().into_iter().map(|card| Card { bus: String::new(), ..card });
        assert_eq!(chosen("0", true, unplaced.collect()), None);
    }

    #[test]
    fn a_gpu_that_cannot_be_opened_has_no_number() {
        let root = crate::platform::files::Temporary::new().tempdir().unwrap();
        for (minor, bus) in ["0000:07:00.0", "0000:3B:00.0"].into_iter().enumerate() {
            let folder = root.path().join("proc/driver/nvidia/gpus").join(bus);
            let text =
                format!("Model: \t\t L4\nGPU UUID: \t GPU-e{minor}\nDevice Minor: \t {minor}\n");
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("information"), text).unwrap();
        }
        fs::create_dir(root.path().join("dev")).unwrap();
        fs::write(root.path().join("dev/nvidia1"), "").unwrap();
        let expected =
            Card { bus: "0000:3b:00.0".into(), model: "L4".into(), uuid: "gpu-e1".into() };
        assert_eq!(cards_of_driver(root.path()), [expected]);
    }
}
