// Shows TeX as MathML, which browsers draw without fonts or scripts from elsewhere.
import temml from "temml";

/** TeX that cannot be read stays as it is. Temml refuses the commands that link or load unless it is told to trust them. */
export function drawMath(article: HTMLElement): void {
  for (const code of article.querySelectorAll("code.math")) {
    const formula = document.createElement("span");
    try {
      temml.render(code.textContent, formula, { displayMode: code.matches(".display"), throwOnError: true });
      code.replaceWith(formula);
    } catch {
      code.classList.remove("math");
    }
  }
}
