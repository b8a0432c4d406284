/** One kind of event. `on` returns what ends the subscription, which suits `Component.register`. */
export class Signal<Value = void> {
  private readonly listeners = new Set<(value: Value) => void>();

  on(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: Value): void {
    for (const listener of [...this.listeners]) listener(value);
  }
}
