// Makes a seeded session of typing in the project of project.sh, and the text that it must leave.
// Run as a program, with the seed and the number of rounds, it prints the session as JSON.
//
// A step is text to type, "\n" for an Enter that must be a new line, {accept} for an Enter that must take the row with
// that label, or {left} and {right} for arrow keys. `picks` has the path of each mention that was chosen, by its text.
import { pathToFileURL } from "node:url";

const choices = [
  ["usrsvc", "userService.ts", "src/users/userService.ts"],
  ["passw", "password.ts", "src/auth/password.ts"],
  ["checko", "checkout.ts", "src/api/routes/checkout.ts"],
  ["billing/ret", "retry.ts", "src/billing/retry.ts"],
  ["releasepl", "Release Plan.md", "docs/Release Plan.md"],
  ["sessionSt", "sessionStore.ts", "src/auth/sessionStore.ts"],
];
const words = ["fix", "then", "naïve", "now", "12", "a.b", "dev@example.com", "読む"];
const marks = ["", "", ".", ",", ":", "?", "...", "'s"];
const finished = [
  ...["README.md", "./package.json", "src/auth/session.ts:12", "src/auth/session.ts#6-10", "src/auth/session.ts#createSession"],
  ...["src", "src/billing", "git:HEAD", "Override", "sessin", "retri", "pasword", "ian", "sam-lee", "types/node"],
];

export function session(seed, rounds) {
  let state = seed;
  const draw = (list) => list[Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * list.length)];
  const keys = [];
  const picks = {};
  let text = "";
  const type = (typed) => {
    if (typed) keys.push(typed);
    text += typed;
  };
  /** Types the start of a name and takes its row. With `rest`, that was typed first and stays after the cursor. */
  const choose = (rest = "") => {
    const [query, accept, path] = draw(choices);
    const mention = path.includes(" ") ? `@"${path}"` : `@${path}`;
    picks[mention] = path;
    keys.push(...(rest ? [rest, { left: rest.length }] : []), `@${query}`, { accept }, ...(rest ? [{ right: rest.length }] : []));
    text += mention + (/^\p{L}/u.test(rest) ? " " : "") + rest;
  };
  const phrases = [
    () => type(draw(words) + draw(marks)),
    () => (choose(), type(draw(marks))),
    () => choose(draw(["now", "then", ",", "."])),
    () => type(`@${draw(finished)}${draw(marks)}`),
    () => type(`@${draw(finished)}`),
  ];
  for (let round = 0; round < rounds; round++) {
    draw(phrases)();
    type(draw([" ", "\n", "\n"]));
  }
  type("End");
  return { keys, saved: text, picks };
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  console.log(JSON.stringify(session(Number(process.argv[2]), Number(process.argv[3]))));
}
