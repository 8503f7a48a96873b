/** Says why the site cannot start, where its modules could not. Its syntax suits any browser. */

(function () {
  /** @param {string} text */
  function say(text) {
    const show = function () {
      const message = document.createElement('p');
      message.id = 'unsupported';
      message.className = 'card';
      message.setAttribute('role', 'alert');
      message.textContent = text;
      const main = document.querySelector('main, #unsupported');
      if (main && main.id !== message.id) document.body.replaceChild(message, main);
    };
    if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', show);
    else show();
  }

  // A module whose one function gives a vector of SIMD.
  const simd = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
  const isSupported =
    typeof WebAssembly === 'object' &&
    WebAssembly.validate(new Uint8Array(simd)) &&
    'DecompressionStream' in window &&
    'withResolvers' in Promise &&
    CSS.supports('color', 'light-dark(red, red)');
  if (!isSupported) say('This browser is too old for Flipside, or has WebAssembly switched off. Use one from mid-2024 or later.');

  const brokenOff = 'A download has broken off. Check the connection, and reload the page.';
  addEventListener('error', function (event) {
    if (event.target instanceof HTMLScriptElement) say(brokenOff);
  }, true);
  addEventListener('flipside-unloaded', function () {
    say(brokenOff);
  });
})();
