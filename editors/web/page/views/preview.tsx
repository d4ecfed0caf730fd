// Shows one file. Text, HTML included, is shown as text. An image is only ever loaded by an img element, where no script runs.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Item } from "../../src/protocol.js";
import { client, common, whyReadOnly } from "../connection.js";
import { askForPath, remove } from "../operations.js";
import { turnBack } from "../preview.js";
import { type Choice, type Preview, type TextPage, state, update } from "../store.js";
import { Button } from "./button.js";
import { mention } from "./composer.js";

export function PreviewPane() {
  const { preview } = state;
  const content = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [pane, line] = [content.current, content.current?.querySelector<HTMLElement>(".line")];
    pane?.scrollTo(0, line ? line.offsetTop - pane.clientHeight / 2 : 0);
  }, [preview?.choice]);
  const { choice, item, text } = preview ?? {};
  return (
    <section id="preview" aria-label="Preview">
      <div class="bar">
        <h2 id="title">{choice?.path ?? "Preview"}</h2>
        <span id="actions">{choice && item && <Actions choice={choice} item={item} />}</span>
      </div>
      <div id="content" ref={content} tabIndex={0}>
        {useMemo(() => (preview ? <Content {...preview} /> : <p class="hint">Choose a file to see it here. F2 renames, Delete removes, and dragging moves.</p>), [preview])}
      </div>
      {choice && text && (text.offset > 0 || text.next) && <Pager choice={choice} text={text} />}
    </section>
  );
}

function Actions({ choice: { path, line, isWhole }, item }: { choice: Choice; item: Item }) {
  const mentionLine = async () => {
    const reference = `@"${path.replace(/["\\]/g, "\\$&")}#L${line}"`;
    const found = await client.call("resolve", { ...common(), reference });
    if (!found.exact || !found.item) throw new Error(`${path} cannot be mentioned: ${found.reason ?? "it is gone"}.`);
    await mention(found.item.insertText);
  };
  const isLine = line !== undefined && !isWhole;
  return (
    <>
      {isLine && <Button action={mentionLine}>Mention line {line}</Button>}
      <Button action={() => mention(item.insertText)}>{isLine ? "Mention file" : "Mention"}</Button>
      {!whyReadOnly() && <Button action={() => askForPath(item)}>Rename</Button>}
      {!whyReadOnly() && <Button action={() => remove(item)}>Delete</Button>}
    </>
  );
}

function Content({ choice, item, note, media, text }: Preview) {
  return (
    <>
      {media?.tag === "img" && <img src={media.src} alt={item?.label} />}
      {media?.tag === "video" && <video src={media.src} controls aria-label={item?.label} />}
      {media?.tag === "audio" && <audio src={media.src} controls aria-label={item?.label} />}
      {note && <p class="hint">{note}</p>}
      {text && (
        <ol start={text.start.line}>
          {text.lines.map((line, i) => (
            <li data-line={text.start.line + i} class={text.start.line + i === choice.line ? "line" : undefined}>{line || " "}</li>
          ))}
        </ol>
      )}
    </>
  );
}

function Pager({ choice, text }: { choice: Choice; text: TextPage }) {
  const { start, offset, lines, next } = text;
  const goTo = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    update({ choice: { path: choice.path, line: Number(new FormData(event.currentTarget).get("line")) } });
  };
  const range = lines.length > 1 ? `Lines ${start.line}–${start.line + lines.length - 1}` : `Line ${start.line}`;
  return (
    <form id="pager" class="bar" onSubmit={goTo}>
      <output>{start.offset === undefined ? range : `${range}, from byte ${offset.toLocaleString("en")} of the file`}</output>
      <input name="line" type="number" min={1} max={999_999_999} required aria-label="Go to line" placeholder="Go to line" />
      <Button action={() => turnBack(choice, text)} disabled={offset === 0}>Earlier</Button>
      <Button action={() => update({ choice: { ...choice, start: next } })} disabled={!next}>Later</Button>
    </form>
  );
}
