// Finds the server's binary.
import { accessSync, chmodSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const pathSetting = "mentionls.server.path";

const suffix = process.platform === "win32" ? ".exe" : "";

/** Returns an absolute path: the setting's, else the package's own, else the PATH's, else Go's. Its error says what to do. */
export function findBinary(extensionPath: string): string {
  // VS Code leaves out an untrusted workspace's value, since the manifest lists the setting as restricted.
  const configured = vscode.workspace.getConfiguration().get<unknown>(pathSetting) ?? "";
  if (typeof configured !== "string") {
    throw new Error(`The setting ${pathSetting} must be a string.`);
  }
  if (configured) {
    return fromSetting(configured);
  }
  const found = bundled(extensionPath) ?? onPath("mentionls") ?? installedByGo();
  if (!found) {
    throw new Error(
      `The server was not found. Run "go install ." in a clone of mentionls, or put the binary on the PATH, or set ${pathSetting}.`,
    );
  }
  return found;
}

function fromSetting(configured: string): string {
  const found = configured === path.basename(configured) ? onPath(configured) : absolute(configured);
  if (!found || !isProgram(found)) {
    throw new Error(`The setting ${pathSetting} names ${found ?? configured}, which is not a program that can be run.`);
  }
  return found;
}

function absolute(configured: string): string {
  const expanded = configured.replace(/^~(?=[/\\])/, homedir);
  if (path.isAbsolute(expanded)) {
    return expanded;
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    throw new Error(`The setting ${pathSetting} is a relative path, which works only in a trusted folder.`);
  }
  return path.join(folder.uri.fsPath, expanded);
}

function bundled(extensionPath: string): string | undefined {
  const file = path.join(extensionPath, "dist", "mentionls" + suffix);
  if (!existsSync(file)) {
    return undefined;
  }
  if (!isProgram(file)) {
    chmodSync(file, 0o755); // Not every way of unpacking a package keeps its modes.
  }
  return file;
}

function onPath(name: string): string | undefined {
  return inFolders((process.env.PATH ?? "").split(path.delimiter), name);
}

/** Passes over relative folders, which would let the open folder supply the program. */
function inFolders(folders: string[], name: string): string | undefined {
  return folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name.endsWith(suffix) ? name : name + suffix))
    .find(isProgram);
}

/** A window keeps the PATH that it started with, which may lack the folder that `go install` writes to. */
function installedByGo(): string | undefined {
  const { GOBIN, GOPATH } = process.env;
  const goPaths = [...(GOPATH ?? "").split(path.delimiter), path.join(homedir(), "go")];
  return inFolders([GOBIN ?? "", ...goPaths.map((folder) => path.join(folder, "bin"))], "mentionls");
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
