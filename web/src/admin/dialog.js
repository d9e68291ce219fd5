import { ApiError } from "./api.js";
import { explain, find, make, write } from "./page.js";

const TOAST_TIME = 4000;

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} text
 * @property {Record<string, HTMLInputElement | HTMLSelectElement>} [fields] By their labels.
 * @property {string} confirm The button's label.
 * @property {boolean} [isHarsh]
 * @property {Record<string, string>} [overrides] By an error's code, the label of a box to overrule it.
 * @property {(overruled: string | null) => Promise<void>} act It is given that code, if the box is ticked.
 * @property {string | (() => string)} done What to say afterwards.
 */

/**
 * The one that the dialog was last opened for.
 * @type {Question | undefined}
 */
let current;

/**
 * Asks before acting. A failure is shown in the dialog, which keeps what was typed.
 * @param {Question} question
 */
export function ask(question) {
  const { title, text, fields = {}, confirm, isHarsh, overrides = {}, act, done } = question;
  current = question;
  const dialog = find("#dialog", HTMLDialogElement);
  const button = find("#dialog-confirm", HTMLButtonElement);
  const error = find("#dialog-error");
  write(find("#dialog-title"), title);
  write(find("#dialog-text"), text);
  write(button, confirm);
  write(error, "");
  button.disabled = false;
  button.className = isHarsh ? "danger" : "primary";
  find("#dialog-fields").replaceChildren(
    ...Object.entries(fields).map(([textContent, field]) => {
      const label = make("label", { textContent });
      label.append(field);
      return label;
    }),
  );

  const box = find("#dialog-override input", HTMLInputElement);
  let refusal = "";
  const offerOverride = (/** @type {string} */ code) => {
    [refusal, box.checked] = [code, false];
    find("#dialog-override").hidden = !overrides[code];
    write(find("#dialog-override span"), overrides[code] ?? "");
  };
  offerOverride("");
  find("#dialog-fields").oninput = () => offerOverride("");

  find("#dialog-cancel").onclick = () => dialog.close();
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    /** @type {unknown} */
    const cause = await act(box.checked ? refusal : null).catch((thrown) => thrown);
    const failure = cause ? explain(cause) : null;
    const success = typeof done === "string" ? done : done();
    // It may have been dismissed meanwhile, even for another, and a failure must not pass unseen.
    if (current !== question)
      return toast(failure === null ? success : `${confirm} failed. ${failure}`);
    button.disabled = false;
    if (failure === null) {
      dialog.close();
      toast(success);
    } else {
      write(error, failure);
      offerOverride(cause instanceof ApiError ? cause.code : "");
      if (!dialog.open) dialog.showModal();
    }
  };
  dialog.showModal();
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let hiding;

/** @param {string} text */
function toast(text) {
  write(find("#toast"), text);
  clearTimeout(hiding);
  hiding = setTimeout(() => write(find("#toast"), ""), TOAST_TIME);
}
