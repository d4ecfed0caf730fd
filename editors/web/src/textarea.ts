// The picker for a plain textarea.
import type { Caller } from "./client.js";
import { element } from "./dom.js";
import type { Picker, PickerOptions } from "./picker.js";
import { Popup } from "./popup.js";

/** Makes @ open the picker in a textarea, until `detach` is called. */
export function attachPicker(textarea: HTMLTextAreaElement, client: Caller, options: PickerOptions = {}): { picker: Picker; detach(): void } {
  const popup = new Popup(
    client,
    {
      element: textarea,
      before: () => (textarea.selectionStart === textarea.selectionEnd ? textarea.value.slice(0, textarea.selectionEnd) : undefined),
      place: (back) => placeOf(textarea, textarea.selectionEnd - back),
      insert: (back, references) => type(textarea, references.map(({ insertText }) => insertText).join(" "), back),
      newLine: () => type(textarea, "\n"),
    },
    options,
  );
  const listening = new AbortController();
  const { signal } = listening;
  const onInput = (event: Event) => {
    const { isComposing, inputType = "" } = event as InputEvent;
    if (!isComposing) popup.sync(!isInserting && /^(insertText|insertCompositionText|deleteContent|deleteWord|$)/.test(inputType));
  };
  textarea.addEventListener("input", onInput, { signal });
  textarea.addEventListener("compositionend", onInput, { signal });
  textarea.addEventListener("keydown", (event) => popup.handleKey(event) && stop(event), { signal, capture: true });
  textarea.addEventListener("keyup", (event) => event.isComposing || popup.sync(false), { signal });
  textarea.addEventListener("click", () => popup.sync(false), { signal });
  textarea.addEventListener("blur", () => popup.picker.close(), { signal });
  return {
    picker: popup.picker,
    detach() {
      listening.abort();
      popup.destroy();
    },
  };
}

/** Keeps a key from the page too, whose Enter may send the prompt. */
function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

let isInserting = false;

/** Puts text in place of the selection and so many units before it, as one step of the undo history. */
export function type(textarea: HTMLTextAreaElement, text: string, back = 0): void {
  textarea.focus();
  textarea.selectionStart -= back;
  isInserting = true;
  // It is deprecated, and is still the only way to keep the history.
  document.execCommand("insertText", false, text);
  isInserting = false;
}

const copiedStyles = ["font", "letter-spacing", "padding", "tab-size", "text-indent", "white-space", "overflow-wrap", "direction"];

/** A textarea does not say where its characters are, so a hidden copy is laid out and measured. */
function placeOf(textarea: HTMLTextAreaElement, offset: number) {
  const mark = element("span", {}, "@");
  const copy = element("div", {}, textarea.value.slice(0, offset), mark);
  const style = getComputedStyle(textarea);
  for (const name of copiedStyles) copy.style.setProperty(name, style.getPropertyValue(name));
  Object.assign(copy.style, { position: "fixed", visibility: "hidden", boxSizing: "border-box", width: `${textarea.clientWidth}px` });
  document.body.append(copy);
  const box = textarea.getBoundingClientRect();
  const top = box.top + mark.offsetTop - textarea.scrollTop;
  const place = { left: box.left + mark.offsetLeft - textarea.scrollLeft, top, bottom: top + mark.offsetHeight };
  copy.remove();
  return place;
}
