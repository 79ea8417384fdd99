// Keeps a page that the server has drawn up to date, and says when it cannot.

/** An answer that takes longer counts as none. */
const patienceMilliseconds = 8000;
/** One lost request is no lost connection. */
const failuresBeforeNotice = 2;

/** @param {HTMLTimeElement} element @param {Date} time */
function writeTime(element, time) {
  const language = document.documentElement.lang;
  element.textContent = time.toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
}

/** @param {Element} main */
function showLocalTimes(main) {
  for (const element of main.querySelectorAll('time')) writeTime(element, new Date(element.dateTime));
}

/** The markup is the server's own, in which all text from users is escaped. */
async function fetchOwnPage() {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), patienceMilliseconds);
  try {
    const response = await fetch(location.href, { credentials: 'omit', cache: 'no-cache', signal: patience.signal });
    const page = new DOMParser().parseFromString(await response.text(), 'text/html');
    // A proxy's error page and a network's sign-in portal have no notice of ours.
    const main = page.getElementById('lost') && page.querySelector('main');
    if (!main) throw new Error(response.statusText);
    return { main, title: page.title };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {number} everySeconds
 * @param {() => unknown} [onDrawn] It is called at the start, and after each change.
 * @returns {() => Promise<void>} Looks for a change at once.
 */
export function keepRenewing(everySeconds, onDrawn = () => {}) {
  const main = /** @type {HTMLElement} */ (document.querySelector('main'));
  const notice = /** @type {HTMLElement} */ (document.getElementById('lost'));
  /** As the server wrote it, before the times were made local. */
  let shown = main.cloneNode(true);
  let lastContact = new Date();
  let failures = 0;
  let lastAsked = 0;
  let lastShown = 0;

  async function renew() {
    lastAsked += 1;
    const number = lastAsked;
    try {
      const page = await fetchOwnPage();
      lastContact = new Date();
      failures = 0;
      if (number > lastShown && !page.main.isEqualNode(shown)) {
        shown = page.main.cloneNode(true);
        document.title = page.title;
        showLocalTimes(page.main);
        main.replaceChildren(...page.main.childNodes);
        onDrawn();
      }
      lastShown = Math.max(lastShown, number);
    } catch {
      failures += 1;
    }
    notice.toggleAttribute('hidden', failures < failuresBeforeNotice);
    for (const element of notice.querySelectorAll('time')) writeTime(element, lastContact);
  }

  /** Chance spreads the visitors whom one alert has brought at the same moment. */
  function wait() {
    setTimeout(() => (document.hidden ? wait() : renew().then(wait)), everySeconds * (800 + 400 * Math.random()));
  }

  showLocalTimes(main);
  onDrawn();
  wait();
  document.addEventListener('visibilitychange', () => document.hidden || renew());
  return renew;
}
