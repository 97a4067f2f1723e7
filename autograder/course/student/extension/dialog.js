// Words in the student's language, and the dialogs that JupyterLab and the site's front page share.

export const speaking = { language: document.documentElement.lang.startsWith("ko") ? "ko" : "en" };
export const t = (english, korean) => (speaking.language === "ko" ? korean : english);
export const when = (time) => new Date(time).toLocaleString(speaking.language, { dateStyle: "medium", timeStyle: "short" });

// Strings among the children become text, and never HTML.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}
export const paragraph = (text, className = "") => element("p", { className }, text);

const STYLE = `
.mytorch-dialog { width: min(44rem, 92vw); box-sizing: border-box; padding: 1.2rem 1.4rem; border: 1px solid #8886; border-radius: 10px;
  color: var(--jp-ui-font-color1, var(--ink)); background: var(--jp-layout-color1, var(--card));
  font: 15px/1.55 system-ui, sans-serif; word-break: keep-all; overflow-wrap: anywhere; }
.mytorch-dialog::backdrop { background: #0007; }
.mytorch-dialog h2 { margin: 0 0 .6rem; font-size: 1.25rem; }
.mytorch-dialog p { margin: .5rem 0; }
.mytorch-dialog pre { margin: .3rem 0; padding: .6rem; max-height: 14rem; overflow: auto; background: #8882; border-radius: 6px; font: 13px/1.4 monospace; }
.mytorch-dialog table { display: block; max-height: 42vh; overflow: auto; border-collapse: collapse; font-size: 13px; }
.mytorch-dialog td { padding: .15rem .7rem .15rem 0; vertical-align: top; border: 0; }
.mytorch-dialog td:nth-child(-n + 2) { white-space: nowrap; font-family: monospace; }
.mytorch-dialog section { margin: .9rem 0; }
.mytorch-dialog footer { display: flex; flex-wrap: wrap; justify-content: end; gap: .6rem; margin-top: 1rem; }
.mytorch-dialog button, .mytorch-notice button { padding: .35rem .9rem; border: 1px solid #888; border-radius: 6px; color: inherit; background: none; font: inherit; cursor: pointer; }
.mytorch-dialog button.mytorch-main { color: #fff; background: #0062a3; border-color: #0062a3; }
.mytorch-total { font-size: 1.1rem; font-weight: 600; }
.mytorch-warning, .mytorch-notice { padding: .5rem .8rem; color: #1c2430; background: #fff1cf; border-radius: 6px; }
.mytorch-notice { display: flex; align-items: center; gap: 1rem; min-height: 44px; padding-block: 0; border-radius: 0; }
.mytorch-notice button { padding-block: .2rem; white-space: nowrap; }
.jp-Toolbar [data-command^="mytorch-course:"] { margin-left: 6px; border: 1px solid var(--jp-border-color1); border-radius: 4px; }
`;
document.head.append(element("style", {}, STYLE));

export class Dialog {
  constructor(title) {
    this.body = element("div");
    this.body.setAttribute("aria-live", "polite");
    this.footer = element("footer");
    this.node = element("dialog", { className: "mytorch-dialog" }, element("h2", {}, title), this.body, this.footer);
    this.node.setAttribute("aria-label", title);
    // Or JupyterLab would take the keys for its own shortcuts.
    this.node.setAttribute("data-lm-suppress-shortcuts", "true");
    this.closed = new Promise((resolve) => (this.node.onclose = () => resolve(this.node.remove() ?? this.value)));
    document.body.append(this.node);
    this.node.showModal();
  }

  get isOpen() {
    return this.node.open;
  }

  // A button that closes the dialog, which then gives `value`.
  button(label, value, className = "") {
    return element("button", { className, onclick: () => this.close(value) }, label);
  }

  show(body, buttons = []) {
    this.body.replaceChildren(...body.filter(Boolean));
    this.footer.replaceChildren(...buttons.filter(Boolean));
    return this.closed;
  }

  close(value) {
    this.value = value;
    this.node.close();
  }
}

export function tell(title, ...lines) {
  const dialog = new Dialog(title);
  const body = lines.filter(Boolean).map((line) => paragraph(line));
  return dialog.show(body, [dialog.button(t("Close", "닫기"), null, "mytorch-main")]);
}

export const tellFailure = (error) =>
  tell(
    t("That did not work", "처리하지 못했습니다"),
    t("Your work is as it was. Check the connection, and try again.", "작성한 내용은 그대로입니다. 연결을 확인하고 다시 시도하세요."),
    String(error.message ?? error).slice(-400),
  );

export function download(name, content) {
  const file = new Blob([JSON.stringify(content, null, 1)], { type: "application/octet-stream" });
  element("a", { href: URL.createObjectURL(file), download: name }).click();
}
