/** The QR code that pairs a phone, on the computer's own stage. In a terminal it soon scrolls away. */

import { api } from "../link/api";
import { find, write } from "../panels/elements";
import type { Invitation, PairedDevice } from "../protocol";

const ROLES = ["dancer", "camera"] as const;
const RENEW_MS = 2000;

export class Invite {
  private readonly dialog = find<HTMLDialogElement>("invite");
  private role: (typeof ROLES)[number] = "dancer";
  private before?: Set<string>; // the devices that were connected when she was shown this role's code

  /** `#invite=ROLE` in the address opens it. */
  constructor() {
    find("add-phone").onclick = () => this.open("dancer");
    find("invite-close").onclick = () => this.dialog.close();
    for (const role of ROLES) {
      find(`invite-${role}`).onclick = () => this.open(role);
      if (location.hash !== `#invite=${role}`) continue;
      history.replaceState(null, "", location.pathname + location.search);
      this.open(role);
    }
    setInterval(() => this.shown && this.renew(), RENEW_MS);
  }

  get shown(): boolean {
    return this.dialog.open;
  }

  private open(role: (typeof ROLES)[number]): void {
    [this.role, this.before] = [role, undefined];
    for (const other of ROLES) find(`invite-${other}`).ariaCurrent = other === role ? "true" : null;
    find("invitation").hidden = true;
    this.dialog.show();
    this.renew();
  }

  /** It closes by itself once a phone has come. */
  private async renew(): Promise<void> {
    const { role } = this;
    try {
      const { qr, link, code } = await api<Invitation>("GET", `/api/invitations/${role}`);
      const devices = await api<PairedDevice[]>("GET", "/api/devices");
      if (role !== this.role) return;
      const here = devices.filter((device) => device.connected && device.role === role).map(({ id }) => id);
      this.before ??= new Set(here);
      if (here.some((id) => !this.before?.has(id))) this.dialog.close();
      find<HTMLImageElement>("invite-qr").src = qr;
      write("invite-page", link.split("#")[0]);
      write("invite-code", code);
      write("invite-problem", "");
      find("invitation").hidden = false;
    } catch (error) {
      write("invite-problem", (error as Error).message);
      find("invitation").hidden = true;
    }
  }
}
