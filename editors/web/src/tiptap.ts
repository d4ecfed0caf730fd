// The picker for Tiptap, with a chip for each mention. editor.getText() gives the prompt with the chips as mention text.
import { type ChainedCommands, Node, getTextBetween, getTextSerializersFromSchema } from "@tiptap/core";
import { closeHistory, isHistoryTransaction } from "@tiptap/pm/history";
import { Plugin } from "@tiptap/pm/state";
import type { Caller } from "./client.js";
import type { PickerOptions } from "./picker.js";
import { Popup } from "./popup.js";

// getText() cannot wait for the server, so these two are a stricter form of its rule for a mention's edges.
const opensMention = /(^|\s)[([{*]*$/;
const endsMention = /^(?:[.,;:!?)\]}]|['’]s)*(\s|$)/;

/** Returns the extension to add to an editor. */
export function mentions(client: Caller, options: PickerOptions = {}) {
  return Node.create({
    name: "mentionChip",
    group: "inline",
    inline: true,
    atom: true,
    // The popup gets Enter before the paragraph does.
    priority: 1000,

    addAttributes: () => ({
      text: { default: "", rendered: false, parseHTML: (chip) => chip.dataset.mention },
      label: { default: "", rendered: false, parseHTML: (chip) => chip.textContent },
    }),
    parseHTML: () => [{ tag: "span[data-mention]" }],
    renderHTML({ node }) {
      const { text, label } = node.attrs as { text: string; label: string };
      return ["span", { class: "mentionls-chip", "data-mention": text, title: text }, label];
    },
    // A chip looks apart from whatever is typed against it, so its text must be apart too.
    renderText({ node, parent, index }) {
      const [previous, next] = [parent.maybeChild(index - 1), parent.maybeChild(index + 1)];
      const lead = previous?.isText && !opensMention.test(previous.text ?? "") ? " " : "";
      const tail = next && (next.type === node.type || !endsMention.test(next.text ?? "")) ? " " : "";
      return lead + (node.attrs.text as string) + tail;
    },

    addProseMirrorPlugins() {
      const { editor, name } = this;
      let popup: Popup | undefined;
      let isTyping = false;
      const before = (position: number) => {
        const { doc, schema } = editor.state;
        const end = doc.resolve(Math.min(position, doc.content.size));
        const text = getTextBetween(doc, { from: 0, to: end.pos }, { blockSeparator: "\n", textSerializers: getTextSerializersFromSchema(schema) });
        // A chip is a finished mention, so it is set off even from punctuation.
        const typed = end.nodeBefore?.isText ? (end.nodeBefore.text ?? "") : "";
        return end.parentOffset > typed.length ? `${text.slice(0, text.length - typed.length)} ${typed}` : text;
      };
      const after = (position: number) => {
        const { doc } = editor.state;
        const start = doc.resolve(Math.min(position, doc.content.size));
        return doc.textBetween(start.pos, start.end(), undefined, (leaf) => (leaf.type.name === name ? "\ufffc" : "\n"));
      };
      /** There is none in code, whose text has no backticks to tell the server so. */
      const caret = () => {
        const { empty, from, $from } = editor.state.selection;
        return empty && ![$from.parent, ...$from.marks()].some(({ type }) => type.spec.code) ? from : undefined;
      };
      /** Makes an edit one step of the history, and moves the selection with the text around it. */
      const edit = (change: (chain: ChainedCommands) => ChainedCommands) => {
        const { selection } = editor.state;
        change(editor.chain().focus())
          .command(({ tr }) => !!closeHistory(tr).setSelection(selection.map(tr.doc, tr.mapping)))
          .run();
      };
      return [
        new Plugin({
          view(view) {
            popup = new Popup(
              client,
              {
                element: view.dom,
                caret,
                before,
                after,
                place: (position) => view.coordsAtPos(position),
                insert(references, { from, to, lead, tail }) {
                  const chips = references.flatMap(({ insertText, label, kind }) => [
                    { type: "text", text: " " },
                    { type: name, attrs: { text: insertText, label: `@${label}${kind === "directory" ? "/" : ""}` } },
                  ]);
                  const gap = (text: string) => (text ? [{ type: "text", text }] : []);
                  edit((chain) => chain.insertContentAt({ from, to }, [...gap(lead), ...chips.slice(1), ...gap(tail)]));
                },
                newLine: (position) => edit((chain) => chain.setTextSelection(position).splitBlock()),
              },
              options,
            );
            return {
              update() {
                if (!view.composing) popup?.sync(isTyping);
              },
              destroy: () => popup?.destroy(),
            };
          },
          filterTransaction(transaction) {
            if (transaction.docChanged || transaction.selectionSet) {
              isTyping = transaction.docChanged && !transaction.getMeta("uiEvent") && !isHistoryTransaction(transaction);
            }
            return true;
          },
          props: {
            handleKeyDown: (_, event) => popup?.handleKey(event) ?? false,
            handleDOMEvents: {
              blur: () => void popup?.picker.close(),
              // ProseMirror reads the composed text a moment after the event.
              compositionend: () => void setTimeout(() => popup?.sync(true), 30),
            },
          },
        }),
      ];
    },
  });
}
