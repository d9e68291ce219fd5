import { explain, find, make, write } from "./page.js";

const TOAST_TIME = 4000;

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} text
 * @property {Record<string, HTMLInputElement | HTMLSelectElement>} [fields] By their labels.
 * @property {string} confirm The button's label.
 * @property {boolean} [isHarsh]
 * @property {() => Promise<void>} act
 * @property {string} done What to say afterwards.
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
  const { title, text, fields = {}, confirm, isHarsh, act, done } = question;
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

  find("#dialog-cancel").onclick = () => dialog.close();
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    const failure = await act().then(() => null, explain);
    // It may have been dismissed meanwhile, even for another, and a failure must not pass unseen.
    if (current !== question)
      return toast(failure === null ? done : `${confirm} failed. ${failure}`);
    button.disabled = false;
    if (failure === null) {
      dialog.close();
      toast(done);
    } else {
      write(error, failure);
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
