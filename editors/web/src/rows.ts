// A list of any length, of which only the rows in view are drawn.
import { element } from "./dom.js";

const spareRows = 4;

export class Rows {
  readonly #content = element("div", { role: "presentation", class: "mentionls-rows" });
  #count = 0;
  #active = -1;

  /** @param draw Makes the element of a row. Its height is set here. */
  constructor(
    private readonly scroller: HTMLElement,
    private readonly rowHeight: number,
    private readonly draw: (row: number) => HTMLElement,
  ) {
    scroller.append(this.#content);
    scroller.addEventListener("scroll", () => this.#paint(), { passive: true });
    new ResizeObserver(() => this.#paint()).observe(scroller);
  }

  /** The active row is always drawn, since a screen reader is pointed at it. With `reveal` it is scrolled into view. */
  update(count: number, active: number, reveal: boolean): void {
    [this.#count, this.#active] = [count, active];
    this.#content.style.height = `${count * this.rowHeight}px`;
    const top = active * this.rowHeight;
    const { scrollTop, clientHeight } = this.scroller;
    if (reveal) this.scroller.scrollTop = Math.min(top, Math.max(scrollTop, top + this.rowHeight - clientHeight));
    this.#paint();
  }

  /** Returns the row that an event happened in. */
  rowOf({ target }: Event): number | undefined {
    const row = (target as Element).closest<HTMLElement>("[data-row]")?.dataset.row;
    return row === undefined ? undefined : Number(row);
  }

  #paint(): void {
    const { scrollTop, clientHeight } = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / this.rowHeight) - spareRows);
    const end = Math.min(this.#count, Math.ceil((scrollTop + clientHeight) / this.rowHeight) + spareRows);
    const rows = Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
    if (this.#active >= 0 && this.#active < this.#count && !rows.includes(this.#active)) rows.push(this.#active);
    this.#content.replaceChildren(
      ...rows.map((row) => {
        const drawn = this.draw(row);
        drawn.dataset.row = String(row);
        Object.assign(drawn.style, { top: `${row * this.rowHeight}px`, height: `${this.rowHeight}px` });
        return drawn;
      }),
    );
  }
}
