/** The browser under test. `.ci/web` names it, and the other programs. */

import { launch } from 'puppeteer-core';

/** @param {string} name */
export function required(name) {
  const value = process.env[name];
  if (!value) throw new Error(`set ${name} to the program's path, or run .ci/web`);
  return value;
}

/**
 * With reduced motion the pages do not wait for discs to turn.
 * @param {string} downloads
 * @param {{forcedColors?: boolean, dark?: boolean}} looks
 */
export function launchBrowser(downloads, { forcedColors = false, dark = false }) {
  const executablePath = required('BROWSER_UNDER_TEST');
  if (executablePath.includes('firefox')) {
    const extraPrefsFirefox = {
      'browser.download.dir': downloads,
      'browser.download.folderList': 2,
      'browser.download.alwaysOpenPanel': false,
      'browser.display.document_color_use': forcedColors ? 2 : 1,
      'layout.css.prefers-color-scheme.content-override': dark ? 0 : 1,
      'ui.prefersReducedMotion': 1,
    };
    return launch({ browser: 'firefox', executablePath, extraPrefsFirefox });
  }
  const args = [
    '--force-prefers-reduced-motion',
    `--blink-settings=preferredColorScheme=${dark ? 0 : 1}`,
    ...(forcedColors ? ['--force-high-contrast'] : []),
    // Chromium's sandbox refuses to run as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  return launch({ executablePath, args, downloadBehavior: { policy: 'allow', downloadPath: downloads } });
}
