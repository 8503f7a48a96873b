/** What differs between the pages of `flipside serve` and those of the static site. */

export const isStaticSite = document.documentElement.dataset.host === 'site';

/** The host is away or busy, so the same request may succeed later. */
export class Unavailable extends Error {}

/**
 * The address of one of the pages.
 * @param {'play' | 'review' | 'study'} page
 * @param {Record<string, string>} parameters
 */
export function pageAddress(page, parameters) {
  const path = page === 'play' ? './' : `${page}${isStaticSite ? '.html' : ''}`;
  return new URL(`${path}?${new URLSearchParams(parameters)}`, location.href).href;
}
