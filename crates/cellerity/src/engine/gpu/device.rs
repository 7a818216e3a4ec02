//! Finding a device, giving it work, and learning that it has failed.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashMap;
use pollster::block_on;
use wgpu::{Backend, BufferBindingType, ComputePipeline, DeviceType};

use super::visible::{self, Card, Visible};
use crate::base::{Error, Result, excerpt};
use crate::engine::adapter::Adapter;
use crate::platform::backoff::wait_for;
use crate::platform::{environment, threads};

const VARIABLE: &str = "CELLERITY_GPU";
const PIPELINES_KEPT: usize = 64;

pub(super) const NEEDS: &str = "a GPU needs a driver for Vulkan, Metal or DirectX 12, which NVIDIA's \
                                containers have only with graphics in NVIDIA_DRIVER_CAPABILITIES";

/// The best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Discrete,
    Integrated,
    Software,
}

/// How an engine gets a device, at first and after a loss.
pub(in crate::engine) type Opener = fn() -> Result<Arc<Device>>;

pub(in crate::engine) struct Device {
    pub(super) adapter: Adapter,
    pub(super) class: Class,
    pub(super) handle: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The bindings of `common.wgsl`.
    pub(super) bindings: wgpu::BindGroupLayout,
    /// The first thing that went wrong, after which the device is not used again.
    failure: Arc<OnceLock<String>>,
    /// By their source.
    pipelines: Mutex<HashMap<String, ComputePipeline>>,
}

/// Set when the work of one submission is done.
pub(super) struct Ticket(Arc<AtomicBool>);

/// The process that loaded the drivers. Their threads do not survive a `fork`.
static OWNER: AtomicU32 = AtomicU32::new(0);

/// Opening a device takes longer than most jobs do, so a process keeps one.
static SHARED: Mutex<Option<Arc<Device>>> = Mutex::new(None);

pub(super) fn is_forked() -> bool {
    let owner =
        OWNER.compare_exchange(0, environment::process_id(), Ordering::SeqCst, Ordering::SeqCst);
    owner.is_err_and(|owner| owner != environment::process_id())
}

fn refuse_a_fork() -> Result<()> {
    let cause = "a GPU cannot be used after a fork from a process that has looked for one; \
                 in Python, start workers with \"spawn\"";
    if is_forked() { Err(Error::Device(cause.into())) } else { Ok(()) }
}

pub(super) fn adapters() -> Vec<Adapter> {
    if is_forked() { Vec::new() } else { found().iter().map(describe).collect() }
}

/// The chosen adapter, even if it is software.
pub(in crate::engine) fn open_any() -> Result<Arc<Device>> {
    open(|_| true)
}

pub(in crate::engine) fn open_real() -> Result<Arc<Device>> {
    open(|class| class != Class::Software)
}

fn open(is_wanted: fn(Class) -> bool) -> Result<Arc<Device>> {
    refuse_a_fork()?;
    let mut shared = threads::lock(&SHARED);
    let unwanted = |adapter: &Adapter| Err(Error::Device(format!("{adapter} is only software")));
    if let Some(device) = shared.as_ref().filter(|device| device.check().is_ok()) {
        return if is_wanted(device.class) {
            Ok(device.clone())
        } else {
            unwanted(&device.adapter)
        };
    }
    let adapter = chosen()?;
    if !is_wanted(class_of(&adapter)) {
        return unwanted(&describe(&adapter));
    }
    let device = Device::new(&adapter)?;
    Ok(shared.insert(Arc::new(device)).clone())
}

fn found() -> Vec<wgpu::Adapter> {
    let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
    settings.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(settings);
    let mut adapters = block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    adapters.sort_by_key(class_of);
    adapters
}

pub(super) fn chosen() -> Result<wgpu::Adapter> {
    let wish = environment::text(VARIABLE).unwrap_or_default().to_lowercase();
    if wish == "none" {
        return Err(Error::Device(format!("{VARIABLE} is none, which turns the GPU off")));
    }
    let adapters = found();
    if let Some(visible) = Visible::from_environment().filter(|_| wish.is_empty())
        && adapters.first().is_some_and(is_nvidias)
    {
        return first_visible(&adapters, &visible).cloned();
    }
    let is_named = |adapter: &_| describe(adapter).to_string().to_lowercase().contains(&wish);
    let place = wish.parse().ok().filter(|&place: &usize| place < adapters.len());
    // A longer number is part of a name, such as 4090.
    let place = place.or_else(|| adapters.iter().position(is_named).filter(|_| wish.len() != 1));
    place.map(|place| adapters[place].clone()).ok_or_else(|| {
        let names: Vec<_> = adapters.iter().map(|adapter| describe(adapter).to_string()).collect();
        if names.is_empty() {
            return Error::Device(format!("no GPU was found; {NEEDS}"));
        }
        let (wish, names) = (excerpt(&wish), names.join("; "));
        Error::Invalid(format!("{VARIABLE} is {wish:?}, but the adapters, from 0, are: {names}"))
    })
}

fn is_nvidias(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().vendor == visible::VENDOR
}

/// Given adapters whose first is NVIDIA's, picks one of NVIDIA's that is allowed, or else another make's.
fn first_visible<'a>(
    adapters: &'a [wgpu::Adapter],
    visible: &Visible,
) -> Result<&'a wgpu::Adapter> {
    // Each interface lists the same GPUs again.
    let backend = adapters[0].get_info().backend;
    let (nvidias, infos): (Vec<_>, Vec<_>) = (adapters.iter())
        .map(|adapter| (adapter, adapter.get_info()))
        .filter(|(adapter, info)| is_nvidias(adapter) && info.backend == backend)
        .unzip();
    let mut cards = visible::cards_of_driver(Path::new("/"));
    if cards.is_empty() {
        cards.extend(infos.iter().map(|info| Card {
            bus: info.device_pci_bus_id.to_lowercase(),
            model: info.name.clone(),
            uuid: String::new(),
        }));
    }
    let buses: Vec<_> = infos.iter().map(|info| info.device_pci_bus_id.as_str()).collect();
    visible.choose(&buses, cards).map(|place| nvidias[place]).or_else(|why| {
        let is_other = |adapter: &&_| !is_nvidias(adapter) && class_of(adapter) != Class::Software;
        adapters.iter().find(is_other).ok_or_else(|| {
            let (name, list) = (visible::VARIABLE, excerpt(&visible.list));
            Error::Device(format!("{name} is {list:?}, and {why}; {VARIABLE} overrides it"))
        })
    })
}

fn class_of(adapter: &wgpu::Adapter) -> Class {
    match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => Class::Discrete,
        DeviceType::Cpu => Class::Software,
        _ => Class::Integrated,
    }
}

fn describe(adapter: &wgpu::Adapter) -> Adapter {
    let info = adapter.get_info();
    let interface = match info.backend {
        Backend::Metal => "Metal",
        Backend::Dx12 => "DirectX 12",
        _ => "Vulkan",
    };
    Adapter {
        name: info.name,
        interface: interface.into(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        is_software: class_of(adapter) == Class::Software,
    }
}

impl Device {
    pub(super) fn new(adapter: &wgpu::Adapter) -> Result<Self> {
        let wanted = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (handle, queue) = block_on(adapter.request_device(&wanted)).map_err(|error| {
            Error::Device(format!("cannot open {}: {error}", describe(adapter)))
        })?;
        let failure = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (failure.clone(), failure.clone());
        handle.set_device_lost_callback(move |_, cause| {
            _ = on_loss.set(format!("was lost ({})", one_line(&cause)));
        });
        handle.on_uncaptured_error(Arc::new(move |error| {
            _ = on_error.set(match error {
                wgpu::Error::OutOfMemory { .. } => "has run out of memory".into(),
                other => format!("has failed ({})", one_line(&other.to_string())),
            });
        }));
        let (adapter, class, bindings) = (describe(adapter), class_of(adapter), bindings(&handle));
        let pipelines = Mutex::default();
        Ok(Device { adapter, class, handle, queue, bindings, failure, pipelines })
    }

    pub(super) fn check(&self) -> Result<()> {
        refuse_a_fork()?;
        self.failure.get().map_or(Ok(()), |_| Err(self.loss()))
    }

    /// The error for a call that has failed, with what is known of the cause.
    pub(super) fn loss(&self) -> Error {
        let cause = self.failure.get_or_init(|| "was lost".into());
        Error::Device(format!("the GPU, {}, {cause}", self.adapter))
    }

    pub(super) fn largest_buffer(&self) -> u64 {
        let limits = self.handle.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    /// `None` if there is no memory for it, which does the device no harm.
    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Option<wgpu::Buffer> {
        // Making a buffer that has failed into a binding or a copy would count as a failure.
        let scope = self.handle.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let settings =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.handle.create_buffer(&settings);
        block_on(scope.pop()).is_none().then_some(buffer)
    }

    pub(super) fn pipeline(&self, source: String) -> Result<ComputePipeline> {
        self.check()?;
        let kept = || threads::lock(&self.pipelines);
        if let Some(pipeline) = kept().get(&source) {
            return Ok(pipeline.clone());
        }
        let module = self.handle.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl((&source).into()),
        });
        let layout = self.handle.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.bindings)],
            ..Default::default()
        });
        let pipeline = self.handle.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        self.check()?;
        let mut kept = kept();
        if kept.len() >= PIPELINES_KEPT {
            kept.clear();
        }
        kept.insert(source, pipeline.clone());
        Ok(pipeline)
    }

    pub(super) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<Ticket> {
        self.check()?;
        let mut encoder = self.handle.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]).ok_or_else(|| self.loss())?;
        let is_done = Arc::new(AtomicBool::new(false));
        let ticket = Ticket(is_done.clone());
        self.queue.on_submitted_work_done(move || is_done.store(true, Ordering::Release));
        Ok(ticket)
    }

    pub(super) fn wait(&self, Ticket(is_done): Ticket) -> Result<()> {
        self.wait_until(|| is_done.load(Ordering::Acquire))
    }

    /// Runs wgpu's callbacks until they have made `is_done` true. Its own `poll` panics when the
    /// device is lost, and an empty submission does the same work.
    pub(super) fn wait_until(&self, is_done: impl Fn() -> bool) -> Result<()> {
        self.check()?;
        wait_for(|| {
            let is_over = is_done() || self.failure.get().is_some();
            (is_over || self.queue.submit([]).is_none() || is_done()).then_some(())
        });
        if is_done() { self.check() } else { Err(self.loss()) }
    }
}

fn bindings(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let [input, output] = [true, false].map(|read_only| BufferBindingType::Storage { read_only });
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    };
    let kinds = [BufferBindingType::Uniform, input, input, input, output];
    let entries: Vec<_> = (0..).zip(kinds).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

fn one_line(text: &str) -> String {
    text.split_whitespace().take(60).collect::<Vec<_>>().join(" ")
}
