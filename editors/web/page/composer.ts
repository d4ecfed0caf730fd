// The prompt, with a receipt for each mention.
import { element } from "../src/dom.js";
import { attachPicker, type } from "../src/textarea.js";
import { attempt, byId, client, common, latest, tell } from "./shared.js";

const prompt = byId<HTMLTextAreaElement>("prompt");
const newCount = latest();
const maxReceipts = 8;
let counting: ReturnType<typeof setTimeout> | undefined;

/** Counts the tokens once the typing, or the changes to files, have paused. */
export function recount(): void {
  clearTimeout(counting);
  counting = setTimeout(() => void attempt(count), 250);
}

async function count(): Promise<void> {
  const { tokens, attachments } = await client.call("expand", { ...common(), text: prompt.value, wait: false }, newCount());
  byId("tokens").textContent = `${tokens.toLocaleString("en")} tokens attached`;
  const labels = attachments.map(({ path, mention, status }) => (path?.split("/").at(-1) || mention) + (status === "full" ? "" : ` · ${status}`));
  if (labels.length > maxReceipts) labels.splice(maxReceipts, Infinity, `and ${labels.length - maxReceipts} more`);
  byId("receipts").replaceChildren(...labels.map((label, i) => element("li", { class: "mentionls-chip", title: attachments[i]?.reason }, label)));
}

/** Puts a mention at the caret, set off from the word before it. */
export function mention(text: string): void {
  type(prompt, (/\S/.test(prompt.value[prompt.selectionStart - 1] ?? "") ? " " : "") + text + " ");
}

attachPicker(prompt, client, { common });
prompt.value = sessionStorage.getItem("prompt") ?? "";
prompt.addEventListener("input", () => {
  sessionStorage.setItem("prompt", prompt.value);
  recount();
});
byId("copy").addEventListener("click", () =>
  void attempt(async () => {
    const { text, tokens } = await client.call("expand", { ...common(), text: prompt.value });
    await navigator.clipboard.writeText(text);
    tell(`Copied the prompt, with ${tokens.toLocaleString("en")} tokens attached.`);
  }),
);
