// An OpenID provider that we did not write, and a Compute API that accepts only its tokens.

import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export const CLIENT = { id: "berth", secret: "a secret that only this test knows" };
const API_SCOPES = ["compute", "cloud-platform.read-only"].map((name) => `https://www.googleapis.com/auth/${name}`);

export class IndependentProvider {
  /** Who signs in next. */
  email = "owner@example.com";
  /** The type of each grant that the token endpoint honoured. */
  readonly grants: string[] = [];
  private readonly accessTokens: string[] = [];
  private readonly refreshTokens: string[] = [];
  private readonly provider: Provider;

  private constructor(
    private readonly server: Server,
    readonly origin: string,
    redirectUri: string,
    private readonly simulator: string,
  ) {
    this.provider = new Provider(origin, {
      clients: [
        {
          client_id: CLIENT.id,
          client_secret: CLIENT.secret,
          redirect_uris: [redirectUri],
          grant_types: ["authorization_code", "refresh_token"],
        },
      ],
      pkce: { required: () => true },
      scopes: ["openid", ...API_SCOPES],
      // Google puts these in the ID token, and gives refresh tokens without `offline_access`.
      claims: { email: ["email", "email_verified", "hd"] },
      conformIdTokenClaims: false,
      issueRefreshToken: () => true,
      expiresWithSession: () => false,
      rotateRefreshToken: true,
      // Its own pages load a font from Google.
      features: { devInteractions: { enabled: false } },
      renderError: (context, error) => {
        context.body = error;
      },
      findAccount: (_, email) => ({
        accountId: email,
        claims: () => ({ sub: email, email, email_verified: true, hd: email.split("@")[1] }),
      }),
    });
    this.provider.on("grant.success", (context) => this.grants.push(String(context.oidc.params?.grant_type)));
    this.provider.on("access_token.saved", (token) => this.accessTokens.push(token.jti));
    this.provider.on("refresh_token.saved", (token) => this.refreshTokens.push(token.jti));

    const openId = this.provider.callback();
    server.on("request", (request, response) => {
      if (request.url?.startsWith("/interaction/")) return this.consent(request, response);
      return /^\/(compute|v1|v3)\//.test(request.url ?? "") ? this.relay(request, response) : openId(request, response);
    });
  }

  static async start(redirectUri: string, simulator: string): Promise<IndependentProvider> {
    const server = createServer();
    return new IndependentProvider(server, await listen(server), redirectUri, simulator);
  }

  async expireAccessTokens(): Promise<void> {
    for (const id of this.accessTokens) await (await this.provider.AccessToken.find(id))?.destroy();
  }

  async revokeEverything(): Promise<void> {
    await this.expireAccessTokens();
    for (const id of this.refreshTokens) await (await this.provider.RefreshToken.find(id))?.destroy();
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async consent(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { params } = await this.provider.interactionDetails(request, response);
    const grant = new this.provider.Grant({ accountId: this.email, clientId: CLIENT.id });
    grant.addOIDCScope(String(params.scope));
    const result = { login: { accountId: this.email }, consent: { grantId: await grant.save() } };
    await this.provider.interactionFinished(request, response, result);
  }

  /** Passes a call on to the simulator, as the person whom the provider gave its token to. */
  private async relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const token = await this.provider.AccessToken.find(request.headers.authorization?.replace("Bearer ", "") ?? "");
    const body = Buffer.concat(await request.toArray());
    const reply = await fetch(this.simulator + request.url, {
      method: request.method,
      headers: token ? { Authorization: `Bearer sim-${token.accountId.split("@")[0]}` } : {},
      body: body.length > 0 ? body : undefined,
    });
    response.writeHead(reply.status).end(await reply.text());
  }
}

export async function freeOrigin(): Promise<string> {
  const server = createServer();
  const origin = await listen(server);
  await once(server.close(), "close");
  return origin;
}

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
