// Builds elements. A string is only ever added as text.
type Attributes = Record<string, string | number | boolean | undefined>;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: (Node | string | false | undefined)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  setAttributes(made, attributes);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** An undefined value removes its attribute. */
export function setAttributes(target: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) target.removeAttribute(name);
    else target.setAttribute(name, String(value));
  }
}

/** Returns a text in parts, with `mark` applied to its spans. The spans count from `offset` units before the text. */
export function highlighted<T>(text: string, mark: (part: string) => T, spans: { start: number; end: number }[] = [], offset = 0): (T | string)[] {
  const parts: (T | string)[] = [];
  let at = 0;
  for (const span of spans) {
    const [start, end] = [Math.max(span.start - offset, at), span.end - offset];
    if (end <= start) continue;
    parts.push(text.slice(at, start), mark(text.slice(start, end)));
    at = end;
  }
  return [...parts, text.slice(at)];
}
