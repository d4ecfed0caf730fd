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
      caret: () => (textarea.selectionStart === textarea.selectionEnd ? textarea.selectionEnd : undefined),
      before: (position) => textarea.value.slice(0, position),
      after: (position) => textarea.value.slice(position),
      place: (position) => placeOf(textarea, position),
      insert: (references, { from, to, lead, tail }) => type(textarea, lead + references.map(({ insertText }) => insertText).join(" ") + tail, from, to),
      newLine: (position) => type(textarea, "\n", position, position),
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

/** Puts text in place of a range, as one step of the undo history. The selection moves with the text around it. */
export function type(textarea: HTMLTextAreaElement, text: string, from = textarea.selectionStart, to = textarea.selectionEnd): void {
  const moved = (position: number) => (position < from ? position : Math.max(position, to) - to + from + text.length);
  const [start, end] = [moved(textarea.selectionStart), moved(textarea.selectionEnd)];
  textarea.focus();
  textarea.setSelectionRange(from, to);
  isInserting = true;
  // It is deprecated, and is still the only way to keep the history.
  document.execCommand("insertText", false, text);
  isInserting = false;
  textarea.setSelectionRange(start, end);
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
