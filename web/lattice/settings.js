// The fields that have a `name`, which is that of a setting. The player reads and judges their text.

import { byId, make, setText } from "../shared/dom.js";
import { sentence } from "../shared/notices.js";

/** @import { LatticeConnection } from "./protocol.js" */
/** @typedef {ReturnType<typeof createSettings>} Settings */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/**
 * @param {LatticeConnection} connection
 * @param {HTMLElement} view It takes the focus from a field that is done with, so that Space plays.
 */
export function createSettings(connection, view) {
  const { received } = connection;
  const fields = () =>
    /** @type {Field[]} */ ([...document.querySelectorAll(":is(input, select, textarea)[name]")]);
  /** @param {Event} event */
  const fieldOf = ({ target }) => fields().find((field) => field === target);
  const refusal = make("p", { id: "refusal", className: "error", role: "alert" });

  /**
   * The player's text for each field. One that holds anything else is being edited, and is left alone.
   * @type {WeakMap<Field, string>}
   */
  const shown = new WeakMap();
  /** @type {Field | undefined} */
  let refused;
  /**
   * What each field has sent that is not yet answered.
   * @type {WeakMap<Field, string>}
   */
  const sent = new WeakMap();

  /**
   * @param {string} name That of a setting, or of its kind and a parameter: `parameter:birth`.
   * @param {string} text
   * @param {boolean} [continues] Whether it is undone with the last change.
   */
  async function set(name, text, continues = false) {
    await connection.ask({ type: "set", setting: name, text, continues });
  }

  /** @param {Field} field */
  function show(field) {
    field.value = received.scene?.settings[field.name] ?? "";
    shown.set(field, field.value);
    if (field === refused) withdrawRefusal();
  }

  function withdrawRefusal() {
    refused?.removeAttribute("aria-invalid");
    refused?.removeAttribute("aria-describedby");
    refusal.remove();
    refused = undefined;
  }

  /**
   * Says why under the field, which keeps what was typed until something else is set or refused.
   * @param {Field} field
   * @param {unknown} cause
   */
  function refuse(field, cause) {
    if (refused && refused !== field) show(refused);
    refused = field;
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", refusal.id);
    refusal.textContent = sentence(cause);
    field.closest(".row")?.after(refusal);
    refusal.scrollIntoView({ block: "nearest" });
  }

  /**
   * The player knows best whether the text is a change. Returns whether it was taken.
   * @param {Field} field
   */
  async function submit(field) {
    const text = field.value;
    if (sent.get(field) === text) return false;
    sent.set(field, text);
    try {
      await set(field.name, text);
      if (field.value === text) show(field);
      return true;
    } catch (error) {
      if (field.value === text) refuse(field, error);
      return false;
    } finally {
      sent.delete(field);
    }
  }

  /** @param {Field} field */
  async function submitAndLeave(field) {
    if ((await submit(field)) && document.activeElement === field)
      view.focus({ preventScroll: true });
  }

  /** Shows the player's text in each field that is not being edited. */
  function refresh() {
    fields()
      .filter((field) => field.value === (shown.get(field) ?? field.value))
      .forEach(show);
  }

  addEventListener("input", ({ target }) => target === refused && withdrawRefusal());
  connection.onAsking(
    () => refused && refused !== document.activeElement && !sent.has(refused) && show(refused),
  );
  addEventListener("change", (event) => {
    const field = fieldOf(event);
    if (field instanceof HTMLSelectElement) submitAndLeave(field);
  });
  // A browser sends no `change` for text that it has seen before, though the setting may have moved on since.
  addEventListener("focusout", (event) => {
    const field = fieldOf(event);
    if (field && field !== refused && field.value !== shown.get(field)) submit(field);
  });
  addEventListener("keydown", (event) => {
    const field = fieldOf(event);
    if (field instanceof HTMLInputElement && event.key === "Enter") submitAndLeave(field);
    if (!field || event.key !== "Escape") return;
    show(field);
    view.focus({ preventScroll: true });
  });

  connection.on("scene", ({ record, models, settings }) => {
    if (!byId("built-in").firstChild)
      byId("built-in").append(...models.map((name) => make("option", {}, name)));
    for (const part of document.querySelectorAll("[data-for]"))
      part.toggleAttribute(
        "hidden",
        (part.getAttribute("data-for") === "reactions") !== Boolean(settings.reactions),
      );
    refresh();
    setText("record", record.replaceAll("\n  ", " "));
  });

  return { set, refresh };
}
