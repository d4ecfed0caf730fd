// The page of "mentionls serve".
import { render } from "preact";
import { subscribe } from "./store.js";
import { App } from "./views/app.js";
import { start } from "./workspace.js";

let isDue = false;

function draw(): void {
  isDue = false;
  render(<App />, document.body);
}

draw();
subscribe(() => {
  if (!isDue) queueMicrotask(draw);
  isDue = true;
});
start();
