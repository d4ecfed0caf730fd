// The search box, and its results in place of the tree.
import { Fragment } from "preact";
import { highlighted } from "../../src/dom.js";
import { state, update } from "../store.js";
import { Button } from "./button.js";

const hitsShown = 4;
const mark = (part: string) => <mark>{part}</mark>;

export function Search() {
  const { search, results } = state;
  return (
    <>
      <input
        id="search"
        type="search"
        aria-label="Search the files"
        placeholder="Search, or ask a question"
        onInput={({ currentTarget }) => update({ search: { query: currentTarget.value, pages: 1 } })}
      />
      <div id="results" hidden={!search.query.trim()}>
        {results?.groups.map(({ path, hits }) => (
          <Fragment key={path}>
            <Button class="file" action={() => update({ choice: { path, line: hits[0]?.line, isWhole: true } })}>{path}</Button>
            {hits.slice(0, hitsShown).map(({ line, text, spans }) => (
              <Button key={line} action={() => update({ choice: { path, line } })}>
                <small>{line} </small>
                {highlighted(text, mark, spans)}
              </Button>
            ))}
          </Fragment>
        ))}
        {results?.note && <p class="hint">{results.note}</p>}
        {results?.hasMore && <Button action={() => update({ search: { ...search, pages: search.pages + 1 } })}>More files</Button>}
      </div>
    </>
  );
}
