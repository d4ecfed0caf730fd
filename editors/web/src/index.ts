export { type Caller, Client, type Dial, MentionError, type Method, type Params, type Result } from "./client.js";
export { Picker, type PickerOptions, type PickerState } from "./picker.js";
export type * from "./protocol.js";
export { PageClient } from "./socket.js";
export { attachPicker } from "./textarea.js";
