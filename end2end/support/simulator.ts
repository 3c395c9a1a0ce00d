export type Call = {
  method: string;
  path: string;
  query: [string, string][];
  body: unknown;
  account: string | null;
  status: number;
};

/** See `Fault` in crates/sim. */
export type Fault = {
  method?: string;
  path?: string;
  account?: string;
  skip?: number;
  times?: number;
  effect: { type: string; [field: string]: unknown };
};

/** `consumers` are project numbers, in order. */
export type Sharing = { shareType: string; consumers: string[]; vertexAi: boolean };

type Reservation = {
  shareSettings?: { shareType?: string; projectMap?: Record<string, unknown> };
  reservationSharingPolicy?: { serviceShareType?: string };
};

/** Google's side of a test, reached without going through Berth. */
export class Simulator {
  constructor(readonly origin: string) {}

  /** Reads a Compute resource, such as a reservation by its path in Berth, as the owner. */
  async read<Resource>(path: string): Promise<Resource> {
    return (await this.send("GET", `/compute/v1${path}`)).json();
  }

  async sharing(reservation: string): Promise<Sharing> {
    const { shareSettings, reservationSharingPolicy } = await this.read<Reservation>(reservation);
    return {
      shareType: shareSettings?.shareType ?? "LOCAL",
      consumers: Object.keys(shareSettings?.projectMap ?? {}).sort(),
      vertexAi: reservationSharingPolicy?.serviceShareType === "ALLOW_ALL",
    };
  }

  async calls(): Promise<Call[]> {
    return (await this.send("GET", "/_sim/calls")).json();
  }

  async patches(): Promise<Call[]> {
    return (await this.calls()).filter((call) => call.method === "PATCH");
  }

  async inject(fault: Fault): Promise<void> {
    await this.send("POST", "/_sim/faults", fault);
  }

  /** Also releases the calls that a `hold` fault holds. */
  async clearFaults(): Promise<void> {
    await this.send("DELETE", "/_sim/faults");
  }

  async configure(settings: Record<string, unknown>): Promise<void> {
    await this.send("POST", "/_sim/settings", settings);
  }

  /** Any call, as the owner. Fails unless it succeeds. */
  async send(method: string, path: string, body?: unknown): Promise<Response> {
    const reply = await fetch(this.origin + path, {
      method,
      headers: { Authorization: "Bearer sim-owner", "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${path} answered ${reply.status}: ${await reply.text()}`);
    return reply;
  }
}
