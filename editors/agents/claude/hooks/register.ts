// mentionls init writes this file, and replaces any change to it.
import type { EngineInterface, PromptBox, Register } from "claude-code";

const program = "mentionls";
const timeoutMs = 12_000;
// A key waits no longer than this for its draft to be stored.
const draftWaitMs = 100;

interface Reply {
  context?: string[];
  receipt?: string;
  drop?: string[];
}

async function ask($: EngineInterface, event: object): Promise<Reply> {
  try {
    const stdin = JSON.stringify({ ...event, cwd: await $.session.cwd(), session: await $.session.id() });
    const { exitCode, stdout, stderr } = await $.process.run([program, "hook", "claude"], { stdin, timeoutMs });
    if (exitCode !== 0) throw new Error(stderr.split("\n")[0]);
    return JSON.parse(stdout || "{}") as Reply;
  } catch (error) {
    return { receipt: `did not run, so nothing was attached or withheld (${String(error)})` };
  }
}

let lastDraft: string | undefined;

// The popup's command cannot see the draft, so the draft must be with the daemon before the popup opens.
async function sendDraft($: EngineInterface, { text, cursor }: PromptBox): Promise<void> {
  const start = text.lastIndexOf("@", cursor - 1);
  const typed = text.slice(start, cursor);
  if (start < 0 || !/^@("[^"\n]*|\S*)$/.test(typed) || /\w/.test(text.charAt(start - 1))) return;
  const draft = text.slice(0, start) + text.slice(cursor);
  if (draft === lastDraft && typed !== "@") return;
  lastDraft = draft;
  await Promise.race([ask($, { event: "draft", text: draft }), $.clock.sleep(draftWaitMs)]);
}

export const register: Register = (on) => {
  // These are the prompts that have been submitted and have not yet entered the session.
  const entering = new Set<{ text: string }>();
  // Claude Code attaches nothing to a prompt that joins a running turn, so we attach it all. If the turn ends
  // first, Claude Code does read its mentions, and those are refused. `refused` lists them, in case they were a new prompt's.
  let queued: string[] = [];
  let refused: string[] = [];

  on("turn.start", (_$, e, next) => {
    if (e.agentId === undefined) [queued, refused] = [[], []];
    return next(e);
  });

  on("prompt.edit", async ($, e, next) => {
    const box = await next(e);
    await sendDraft($, box);
    return box;
  });

  on("prompt.mention", async ($, e, next) => {
    const alone = e.agentId !== undefined || (entering.size > 0 && ![...entering].some(({ text }) => text.includes(e.mention)));
    const isQueued = !alone && queued.some((text) => text.includes(e.mention));
    const reply = await ask($, { event: "mention", mention: e.mention, path: e.path, offset: e.offset, limit: e.limit, alone, queued: isQueued });
    if (!reply.drop) return next(e);
    refused.push(e.mention);
    if (reply.receipt) $.ui.log(reply.receipt);
    return reply.context ? { type: null, context: reply.context } : { deny: "mentionls withholds or replaces it" };
  });

  on("prompt.submit", async ($, e, next) => {
    const event = { event: "submit", text: e.text, origin: e.origin.kind, queued: e.turnId !== undefined, refused };
    const reply = e.text.includes("@") ? await ask($, event) : {};
    if (event.queued && reply.context) queued.push(e.text);
    if (reply.receipt) $.ui.log(reply.receipt);
    entering.add(e);
    // The plain hooks run inside next, and stand down while this variable names their session.
    await $.env.set("MENTIONLS_MODULE", await $.session.id());
    try {
      return await next(reply.context ? { ...e, context: [...(e.context ?? []), ...reply.context] } : e);
    } finally {
      entering.delete(e);
      if (entering.size === 0) await $.env.set("MENTIONLS_MODULE", undefined);
    }
  });
};
