// The prompt, with a receipt for each mention.
import { createRef } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Attachment } from "../../src/protocol.js";
import { attachPicker, type } from "../../src/textarea.js";
import { client, common } from "../connection.js";
import { setDraft } from "../draft.js";
import { attempt, counted, tell } from "../messages.js";
import { state } from "../store.js";
import { Button } from "./button.js";

const prompt = createRef<HTMLTextAreaElement>();
const maxWholeReceipts = 8;

/** The type of a drag from the tree. Its data is the entry's mention. */
export const mentionType = "application/x-mentionls";

/** Puts a mention at the caret, where the server says that it fits. At the end of a line, a space follows for typing on. */
export async function mention(insert: string): Promise<void> {
  const textarea = prompt.current;
  if (!textarea) return;
  const { value, selectionStart: start, selectionEnd: end } = textarea;
  const { span, text } = await client.call("place", { ...common(), text: value, span: { start, end }, insert });
  if (textarea.value !== value) return mention(insert);
  textarea.setSelectionRange(span.end, span.end);
  type(textarea, /^\n|^$/.test(value.slice(span.end)) ? `${text} ` : text, span.start, span.end);
}

const isWhole = ({ status, redactions }: Attachment) => (status === "full" || status === "listing") && !redactions;
const isAttached = ({ status }: Attachment) => ["full", "listing", "outline", "truncated"].includes(status);
const tokensOf = (attachments: Attachment[]) => counted(attachments.reduce((sum, each) => sum + (isAttached(each) ? each.tokens : 0), 0), "token");

function faultOf({ status, redactions }: Attachment): string {
  const words: Record<string, string> = { full: "", listing: "", restricted: "withheld" };
  return [words[status] ?? status, redactions && `${counted(redactions, "secret")} masked`].filter(Boolean).join(", ");
}

async function copy(): Promise<void> {
  const { text, attachments } = await client.call("expand", { ...common(), text: state.draft });
  await navigator.clipboard.writeText(text);
  const faults = attachments.filter((each) => !isWhole(each)).map((each) => `${each.mention} (${faultOf(each)})`);
  const summary = `Copied the prompt, with ${tokensOf(attachments)} attached.`;
  tell({ text: faults.length > 0 ? `${summary}\nNot whole: ${[...new Set(faults)].join(", ")}.` : summary, failed: faults.length > 0 });
}

export function Composer() {
  const { draft, attachments } = state;
  useLayoutEffect(() => void (prompt.current && attachPicker(prompt.current, client, { common })), []);
  // The field holds its own text, and its undo history. Only a draft that came from elsewhere is written to it.
  useLayoutEffect(() => {
    const textarea = prompt.current;
    if (!textarea || textarea.value === draft) return;
    const fromEnd = textarea.value.length - textarea.selectionEnd;
    textarea.value = draft;
    textarea.selectionStart = textarea.selectionEnd = Math.max(0, draft.length - fromEnd);
  }, [draft]);
  const whole = attachments.filter(isWhole);
  return (
    <section id="composer" aria-label="Prompt">
      <textarea
        ref={prompt}
        id="prompt"
        aria-label="Prompt"
        placeholder="Say what the agent should do. Type @ to mention a file, a symbol or a diff."
        spellcheck={false}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onDrop={drop}
      />
      <div class="bar">
        <ul id="receipts" aria-label="Attachments" tabIndex={0}>
          {[...attachments.filter((each) => !isWhole(each)), ...whole.slice(0, maxWholeReceipts)].map((each) => (
            <li class={`mentionls-chip ${isWhole(each) ? "" : isAttached(each) ? "partial" : "absent"}`} title={each.reason ?? each.path}>
              {[(isAttached(each) && each.path?.split("/").at(-1)) || each.mention, faultOf(each)].filter(Boolean).join(" · ")}
            </li>
          ))}
          {whole.length > maxWholeReceipts && <li class="mentionls-chip">and {whole.length - maxWholeReceipts} more</li>}
        </ul>
        <output id="tokens">{tokensOf(attachments)} attached</output>
        <Button id="copy" class="primary" action={copy}>Copy Expanded Prompt</Button>
      </div>
    </section>
  );
}

function drop(event: DragEvent): void {
  const [textarea, text] = [prompt.current, event.dataTransfer?.getData(mentionType)];
  if (!textarea || !text) return;
  event.preventDefault();
  // An older browser does not tell the place, and the mention goes to the caret.
  const at = "caretPositionFromPoint" in document ? document.caretPositionFromPoint(event.clientX, event.clientY) : null;
  if (at?.offsetNode === textarea) textarea.setSelectionRange(at.offset, at.offset);
  attempt(() => mention(text));
}
