// Search results, in place of the tree.
import { element, highlighted } from "../src/dom.js";
import type { Group } from "../src/protocol.js";
import { preview } from "./preview.js";
import { attempt, button, byId, client, common, latest } from "./shared.js";

const input = byId<HTMLInputElement>("search");
const newSearch = latest();
const hitsShown = 4;

export async function search(after?: string): Promise<void> {
  const signal = newSearch();
  const [query, results] = [input.value.trim(), byId("results")];
  [results.hidden, byId("tree").hidden] = [!query, !!query];
  if (!query) return;
  const { groups, cursor, freshness } = await client.call("search", { ...common(), query, after, wait: false }, signal);
  const notes = [!after && groups.length === 0 && "Nothing was found.", freshness.state === "building" && "Still indexing, so there may be more."];
  if (after) results.lastElementChild?.remove();
  else results.replaceChildren();
  results.append(...groups.flatMap(rowsOf), ...notes.flatMap((note) => (note ? element("p", { class: "hint" }, note) : [])));
  if (cursor) results.append(button("More files", () => search(cursor)));
}

function rowsOf({ path, hits }: Group): HTMLElement[] {
  const show = async (line?: number) => {
    const { items } = await client.call("locate", { ...common(), path });
    const file = items.at(-1);
    if (file) await preview(file, line);
  };
  const heading = button(path, () => show(hits[0]?.line));
  heading.className = "file";
  return [
    heading,
    ...hits.slice(0, hitsShown).map(({ line, text, spans }) => {
      const row = button("", () => show(line));
      row.append(element("small", {}, `${line} `), ...highlighted(text, spans));
      return row;
    }),
  ];
}

input.addEventListener("input", () => void attempt(search));
