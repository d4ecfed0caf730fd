import type { ComponentChildren } from "preact";
import { attempt } from "../messages.js";

interface Props {
  action: () => unknown;
  children: ComponentChildren;
  class?: string;
  id?: string;
  disabled?: boolean;
  "aria-label"?: string;
}

/** A button whose failure is shown. */
export function Button({ action, ...rest }: Props) {
  return <button type="button" onClick={() => attempt(action)} {...rest} />;
}
