// Copy Expanded Prompt.
import * as vscode from "vscode";
import { requireFocus } from "./focus";
import type { Attachment } from "./protocol";
import type { Server } from "./server";
import { counted, plain } from "./text";

/** Work that ends sooner than this shows no progress. */
const progressDelayMs = 500;

/** The statuses of an attachment whose content, or part of it, is in the prompt. */
const attachedStatuses = ["full", "listing", "outline", "truncated"];

/** Copies the selection, or else the whole document, with what it mentions. */
export async function copyExpanded(server: Server): Promise<void> {
  const { document, selections } = await requireFocus();
  const params = {
    ...(await server.originOf(document.uri)),
    text: document.getText(selections[0]?.isEmpty ? undefined : selections[0]),
    wait: true,
  };
  const result = await cancellable("Expanding the prompt", (token) => server.request("expand", params, token));
  if (!result) return;
  const { text, tokens, attachments } = result;
  await vscode.env.clipboard.writeText(text);

  const attached = attachments.filter(({ status }) => attachedStatuses.includes(status)).length;
  const summary = `Copied the prompt with ${counted(attached, "attachment")}: about ${counted(tokens, "token")}.`;
  const receipts = attachments.flatMap(receiptOf);
  if (receipts.length === 0) {
    void vscode.window.showInformationMessage(summary);
  } else {
    // A notification with no button is cut to one line.
    void vscode.window.showWarningMessage(plain(`${summary} Not whole: ${receipts.join(", ")}.`), "Dismiss");
  }
}

/** Says what is wrong with an attachment, if anything is. */
function receiptOf({ mention, status, reason, redactions }: Attachment): string[] {
  const isWhole = status === "full" || status === "listing";
  const faults = [
    !isWhole && (status === "failed" && reason ? `failed: ${reason}` : status),
    redactions && `${counted(redactions, "secret")} masked`,
  ].filter(Boolean);
  return faults.length > 0 ? [`${mention} (${faults.join("; ")})`] : [];
}

/** Runs work that may be slow, under a notification with a Cancel button. Cancelled work gives undefined. */
async function cancellable<T>(
  title: string,
  work: (token: vscode.CancellationToken) => Promise<T>,
): Promise<T | undefined> {
  const source = new vscode.CancellationTokenSource();
  const cancelled = new Promise<undefined>((resolve) => {
    source.token.onCancellationRequested(() => {
      resolve(undefined);
    });
  });
  const done = Promise.race([cancelled, work(source.token)]);
  const timer = setTimeout(() => {
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (_progress, token) => {
      token.onCancellationRequested(() => {
        source.cancel();
      });
      return done.catch(() => undefined);
    });
  }, progressDelayMs);
  try {
    return await done;
  } finally {
    clearTimeout(timer);
  }
}
