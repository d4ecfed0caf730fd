// The list beside the caret, its keys and its roles for screen readers. Both bindings use it.
import type { Caller } from "./client.js";
import { element, highlighted, setAttributes } from "./dom.js";
import { keyOf } from "./pages.js";
import { Picker, type PickerOptions, type PickerState, canEnter } from "./picker.js";
import type { Item, Reference } from "./protocol.js";
import { Rows } from "./rows.js";

/** What the popup needs of the text field. Positions are the field's own, and count UTF-16 units within a run of text. */
export interface Field {
  element: HTMLElement;
  /** It is undefined if text is selected. */
  caret(): number | undefined;
  /** The prompt up to a position. */
  before(position: number): string;
  /** The prompt after a position, as far as it is plain text. */
  after(position: number): string;
  /** Where a position is on screen. */
  place(position: number): { left: number; top: number; bottom: number };
  /** Both edits leave the caret at its place in the text around it. */
  insert(references: Reference[], placing: Placing): void;
  newLine(position: number): void;
}

/** What mentions take the place of, and the space that they need on each side. */
export interface Placing {
  from: number;
  to: number;
  lead: string;
  tail: string;
}

/** A position, and the prompt up to it. */
interface Prefix {
  to: number;
  before: string;
}

/** The server knows whether a mention is being typed. This only spares it the keys that surely are none. */
const mayEndInMention = /[@＠]("[^"\n]*"?)?(\S|\\ )*$/u;

const lastLine = (text: string) => text.slice(text.lastIndexOf("\n") + 1);

const mark = (part: string) => element("mark", {}, part);

const rowHeight = 28;
const pageRows = 10;
let popups = 0;

export class Popup {
  readonly picker: Picker;
  readonly #id = `mentionls-${++popups}`;
  readonly #heading = element("div", { class: "mentionls-heading" });
  readonly #list = element("div", { id: this.#id, role: "listbox", "aria-label": "Mentions", class: "mentionls-list", tabindex: -1 });
  readonly #note = element("div", { role: "status", class: "mentionls-note" });
  readonly #box = element("div", { class: "mentionls-popup", popover: "manual" }, this.#heading, this.#list, this.#note);
  readonly #rows = new Rows(this.#list, rowHeight, (row) => this.#drawRow(row));
  readonly #ownRole: string | undefined;
  /** What the popup is open for. */
  #target: Prefix | undefined;
  /** Set while a choice waits for the server. The user may type on meanwhile, and the choice still lands where it was made. */
  #waiting: { typedOn: boolean } | undefined;
  /** The text before the caret at the last look, so that a closed popup stays closed until it changes. */
  #seen: string | undefined;
  /** The length of the mention so far, as the server last gave it. */
  #typedLength = 0;
  #shown = false;
  #revealed: Item | undefined;

  constructor(
    private readonly client: Caller,
    private readonly field: Field,
    options: PickerOptions,
  ) {
    this.#ownRole = field.element.getAttribute("role") ?? undefined;
    this.picker = new Picker(client, options);
    this.picker.subscribe((state) => this.#draw(state));
    this.#box.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus.
    this.#list.addEventListener("click", (event) => {
      const row = this.#rows.rowOf(event);
      if (row === undefined) return;
      this.picker.activate(row);
      if ((event.target as Element).matches(".mentionls-enter")) this.picker.enter();
      else void this.#confirm(false);
    });
    setAttributes(field.element, { "aria-autocomplete": "list" });
  }

  destroy(): void {
    this.picker.close();
    this.#box.remove();
  }

  /** Call it when the text or the caret has changed. Only typing opens the popup. */
  sync(byTyping: boolean): void {
    const prefix = this.#upToCaret();
    if (prefix?.before === this.#seen) return;
    this.#seen = prefix?.before;
    if (this.#waiting && this.#isIntact()) this.#waiting.typedOn ||= byTyping;
    else this.#follow(byTyping ? prefix : undefined);
  }

  /** Acts on a key, and reports whether it was the popup's. */
  handleKey(event: KeyboardEvent): boolean {
    // Safari ends a composition before the Enter that ended it, and gives that key the code 229.
    if (!(this.picker.state.open || this.#waiting) || event.isComposing || event.keyCode === 229 || event.altKey || event.metaKey) return false;
    const { picker } = this;
    const { active, marked, tab, query, loading } = picker.state;
    const { sources = [], folderOnly } = picker.options;
    const key = (event.ctrlKey ? "Control+" : "") + (event.shiftKey ? "Shift+" : "") + event.key;
    if (this.#waiting) return this.#handleKeyWhileWaiting(key);
    const actions: Record<string, (() => unknown) | false | undefined> = {
      ArrowDown: () => picker.activate(active + 1),
      ArrowUp: active >= 0 && (() => picker.activate(active - 1)),
      PageDown: () => picker.activate(active + pageRows),
      PageUp: () => picker.activate(active - pageRows),
      ArrowRight: () => picker.enter(),
      ArrowLeft: () => picker.back(),
      Enter: (loading || active >= 0 || marked.length > 0) && (() => this.#confirm(true)),
      Tab: () => this.#confirm(false),
      "Shift+Enter": active >= 0 && (() => picker.toggleMark()),
      "Shift+Tab": sources.length > 1 && (() => picker.setTab(sources[(sources.indexOf(tab ?? "") + 1) % sources.length] ?? "")),
      "Control+Enter": folderOnly && (() => picker.createFolder(query)),
      Escape: () => picker.close(),
    };
    const action = actions[key];
    // Before the first rows have come, nobody knows yet what Enter means.
    return (this.#shown || (loading && key === "Enter")) && !!action && action() !== false;
  }

  /** The page does not get an Enter yet, since it might send the prompt without the choice. */
  #handleKeyWhileWaiting(key: string): boolean {
    const caret = this.field.caret();
    if (key === "Escape") this.#follow(undefined);
    if (key === "Enter" && caret !== undefined) this.field.newLine(caret);
    return ["Escape", "Enter", "Tab"].includes(key);
  }

  #upToCaret(): Prefix | undefined {
    const to = this.field.caret();
    return to === undefined ? undefined : { to, before: this.field.before(to) };
  }

  /** Opens the picker for the mention that ends a prefix, or closes it if there is none. */
  #follow(prefix: Prefix | undefined): void {
    const target = prefix && mayEndInMention.test(lastLine(prefix.before).slice(-1000)) ? prefix : undefined;
    [this.#waiting, this.#target] = [undefined, target];
    if (target) this.picker.searchAt(target.before + this.field.after(target.to), target.before.length);
    else if (this.picker.state.open) this.picker.close();
  }

  #isIntact(): boolean {
    return !!this.#target && this.field.before(this.#target.to) === this.#target.before;
  }

  async #confirm(byEnter: boolean): Promise<void> {
    const target = this.#target;
    if (!target || this.#waiting) return;
    const waiting = (this.#waiting = { typedOn: false });
    const references = await this.picker.confirm(!byEnter);
    const placed = references?.length ? await this.#place(target, references, () => waiting === this.#waiting && this.#isIntact()) : undefined;
    if (waiting !== this.#waiting) return;
    this.#waiting = undefined;
    // A refusal stays on show, unless the user has gone on. Then Enter at least keeps the words apart.
    if (!references && !waiting.typedOn) return;
    if (this.#isIntact()) {
      if (references && placed) this.field.insert(references, placed);
      else if (byEnter) this.field.newLine(target.to);
    }
    this.#follow(waiting.typedOn ? this.#upToCaret() : undefined);
  }

  /** Asks the server how the mentions fit between their neighbours, and again if the user has typed on meanwhile. */
  async #place({ to, before }: Prefix, references: Reference[], isWanted: () => boolean): Promise<Placing | undefined> {
    const line = lastLine(before);
    const span = { start: line.length - this.#typedLength, end: line.length };
    const insert = references.map(({ insertText }) => insertText).join(" ");
    const following = () => this.field.after(to).split("\n", 1)[0] ?? "";
    while (isWanted()) {
      const after = following();
      // Without the server, a space after the mention is always safe.
      const placed = await this.client
        .call("place", { ...this.picker.options.common?.(), text: line + after, span, insert })
        .catch(() => ({ span, text: `${insert} ` }));
      if (!isWanted() || following() !== after) continue;
      const [lead = "", tail = ""] = placed.text.split(insert);
      return { from: to - line.length + placed.span.start, to: to - line.length + placed.span.end, lead, tail };
    }
    return undefined;
  }

  #draw(state: PickerState): void {
    const { open, loading, items, active, trail, total, marked, error, query, tab, offer } = state;
    const { sources = [], folderOnly } = this.picker.options;
    const typed = open ? this.#target : undefined;
    if (offer && !loading) this.#typedLength = offer.typed ? offer.typed.end - offer.typed.start : 0;
    // While a list is on its way the last one stays as it is, so the popup does not flicker.
    if (typed && loading && this.#shown && items.length > 0 && items[active] === this.#revealed) return;
    const isWanted = !!error || (!!offer?.typed && (offer.popup !== "closed" || marked.length > 0 || !!folderOnly || sources.length > 1));
    const shown = !!typed && (loading ? this.#shown : isWanted);
    if (shown && !this.#box.isConnected) (this.field.element.closest("dialog") ?? document.body).append(this.#box);
    if (this.#box.isConnected) this.#box.togglePopover(shown);
    this.#shown = shown;
    setAttributes(this.field.element, {
      role: shown ? "combobox" : this.#ownRole,
      "aria-expanded": shown || undefined,
      "aria-controls": shown ? this.#id : undefined,
      "aria-activedescendant": shown && items[active] ? `${this.#id}-${active}` : undefined,
    });
    if (!shown) return;

    const tabs = sources.length > 1 ? sources.map((source) => element(source === tab ? "b" : "span", {}, source)) : [];
    this.#heading.replaceChildren(...tabs, ...trail.map(({ label }) => element("span", {}, label + "/")));
    const count = total === undefined ? "" : `${total} ${total === 1 ? "entry" : "entries"}`;
    const hint = folderOnly && query ? "Ctrl+Enter creates it" : marked.length > 0 ? `${marked.length} marked` : "";
    const guess = active < 0 && items.length > 0 && !loading ? "Tab takes the first" : "";
    const empty = items.length === 0 && !count ? (loading ? "Loading…" : "Nothing matches") : "";
    this.#note.textContent = error ?? items[active]?.warning ?? [count, empty, hint, guess].filter(Boolean).join(" · ");
    this.#note.classList.toggle("mentionls-failed", error !== undefined);
    this.#rows.update(items.length, active, items[active] !== this.#revealed);
    this.#revealed = items[active];

    const { left, top, bottom } = this.field.place(Math.max(0, typed.to - this.#typedLength));
    const { offsetWidth, offsetHeight } = this.#box;
    const fitsBelow = bottom + offsetHeight + 4 <= innerHeight || top < offsetHeight;
    this.#box.style.left = `${Math.max(4, Math.min(left, innerWidth - offsetWidth - 4))}px`;
    this.#box.style.top = `${fitsBelow ? bottom + 4 : top - offsetHeight - 4}px`;
  }

  #drawRow(row: number): HTMLElement {
    const { items, active, marked, total } = this.picker.state;
    const item = items[row];
    if (!item) return element("div");
    queueMicrotask(() => this.picker.reach(row));
    const isMarked = marked.some((other) => keyOf(other) === keyOf(item));
    const name = item.path?.endsWith(item.label) ? highlighted(item.label, mark, item.matches, item.path.length - item.label.length) : [item.label];
    const remarks = [item.detail, item.reason ?? item.change, item.restricted && "restricted"].filter(Boolean).join(" · ");
    return element(
      "div",
      { id: `${this.#id}-${row}`, role: "option", "aria-selected": row === active, "aria-posinset": row + 1, "aria-setsize": total ?? -1 },
      element("span", { class: "mentionls-label" }, isMarked && "✓ ", ...name, item.kind === "directory" && "/"),
      element("span", { class: "mentionls-detail" }, remarks),
      canEnter(item) && element("span", { class: "mentionls-enter", "aria-hidden": true }, `${item.childCount ?? ""} ›`),
    );
  }
}
