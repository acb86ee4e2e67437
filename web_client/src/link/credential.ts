/** What a paired browser keeps beside its cookie, which is bound to one address. */

const KEY = "vr-bridge pairing";

export interface Credential {
  token: string;
  /** The server's name on the network, which outlasts its address. */
  host: string;
}

export function keep(credential: Credential): void {
  localStorage.setItem(KEY, JSON.stringify(credential));
}

/** A link that carries this pairing over to the server's name; empty if there is none, or the page is there already. */
function linkByName(): string {
  const { token, host }: Partial<Credential> = JSON.parse(localStorage.getItem(KEY) ?? "{}");
  if (!token || !host || host === location.hostname) return "";
  return `https://${host}:${location.port}/pair#t=${token}`;
}

/** Tells this tab from the others on the server's own machine, where nobody is paired. */
export function tabName(): string {
  sessionStorage.tab ??= Math.random().toString(36).slice(2);
  return sessionStorage.tab;
}

/** Offers the way to a server whose address has changed, or takes the offer away. */
export function offerMove(shown: boolean): void {
  const id = "moved";
  const href = shown && linkByName();
  if (!href) document.getElementById(id)?.remove();
  else if (!document.getElementById(id)) {
    const offer = Object.assign(document.createElement("a"), { id, href });
    offer.textContent = "Has the server's address changed? Find it by its name";
    offer.style.cssText =
      "position:fixed;z-index:99;inset:auto 1rem 1rem;padding:1rem;border-radius:.6rem;background:#fff;color:#000;text-align:center";
    document.body.append(offer);
  }
}
