/**
 * xterm makes style elements without a nonce, and colours a cell through its span's style attribute. The content
 * security policy forbids both. This gives what a script makes a form that it allows, so markup can still bring no style.
 */
export function admitTerminalStyles(): void {
  const nonce = document.currentScript?.nonce ?? "";
  const createElement = document.createElement.bind(document);
  document.createElement = (name: string, options?: ElementCreationOptions) => {
    const element = createElement(name, options);
    if (name === "style") element.nonce = nonce;
    return element;
  };
  HTMLSpanElement.prototype.setAttribute = function (name, value) {
    if (name === "style") this.style.cssText = value;
    else Element.prototype.setAttribute.call(this, name, value);
  };
}
