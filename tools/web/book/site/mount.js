/**
 * Puts a widget into its frame. One that fails does not take the page's others with it.
 * @param {string} name
 * @param {() => HTMLElement} create
 */
export function mount(name, create) {
  const frame = document.querySelector(`.book-widget[data-widget="${name}"]`);
  try {
    frame?.append(create());
  } catch (error) {
    reportError(error);
  }
}
