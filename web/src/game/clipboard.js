/**
 * Copies what a visible field holds. If that is not allowed, it is left selected for the player.
 * @param {HTMLInputElement} field
 * @returns {Promise<boolean>} Whether it was copied.
 */
export async function copyFrom(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // A page on plain HTTP has no `clipboard`, and a frame may be denied it.
    field.focus();
    field.select();
    if (!document.execCommand("copy")) return false;
    field.blur();
    return true;
  }
}
