// Events, and components that release what they registered.

/** Every subscription that is still open, so that a test can see a leak. */
export const subscriptions = new Set();

export class Events {
  on(name, callback, context) {
    const reference = { events: this, name, callback, context };
    subscriptions.add(reference);
    return reference;
  }

  offref(reference) {
    subscriptions.delete(reference);
  }

  trigger(name, ...args) {
    for (const { events, name: wanted, callback, context } of [...subscriptions]) {
      if (events !== this || wanted !== name) continue;
      try {
        callback.apply(context, args);
      } catch (thrown) {
        reportError(thrown);
      }
    }
  }
}

export class Component {
  #loaded = false;
  #children = [];
  #cleanups = [];

  load() {
    if (this.#loaded) return;
    this.#loaded = true;
    const loading = this.onload();
    for (const child of this.#children) child.load();
    return loading;
  }

  unload() {
    if (!this.#loaded) return;
    this.#loaded = false;
    while (this.#children.length > 0) this.#children.pop().unload();
    while (this.#cleanups.length > 0) this.#cleanups.pop()();
    this.onunload();
  }

  onload() {}
  onunload() {}

  addChild(child) {
    this.#children.push(child);
    if (this.#loaded) child.load();
    return child;
  }

  removeChild(child) {
    this.#children = this.#children.filter((other) => other !== child);
    child.unload();
    return child;
  }

  register(cleanup) {
    this.#cleanups.push(cleanup);
  }

  registerEvent(reference) {
    this.register(() => reference.events.offref(reference));
  }

  registerDomEvent(target, type, listener, options) {
    target.addEventListener(type, listener, options);
    this.register(() => target.removeEventListener(type, listener, options));
  }

  registerInterval(id) {
    this.register(() => clearInterval(id));
    return id;
  }
}

export function debounce(callback, timeout = 0, resetTimer = false) {
  let timer;
  let latest;
  const debounced = (...args) => {
    latest = args;
    if (resetTimer) debounced.cancel();
    timer ??= window.setTimeout(debounced.run, timeout);
    return debounced;
  };
  debounced.cancel = () => {
    window.clearTimeout(timer);
    timer = undefined;
    return debounced;
  };
  debounced.run = () => {
    if (timer === undefined) return;
    debounced.cancel();
    return callback(...latest);
  };
  return debounced;
}
