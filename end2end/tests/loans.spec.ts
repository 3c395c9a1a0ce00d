import { applyChange, checkPage, expect, IRONWOOD_DEV, NUMBER_OF, signIn, test } from "../support";

const VMS = "/compute/v1/projects/team-robotics/zones/us-central1-c/instances";

function inDays(days: number): string {
  return new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
}

test("a loan is asked for, approved smaller, launched, overrun, extended, given back and removed", async ({
  page: borrower,
  pageAs,
  simulator,
}) => {
  const createVm = async (body: unknown) => {
    const headers = { Authorization: "Bearer sim-requester", "Content-Type": "application/json" };
    const reply = await fetch(simulator.origin + VMS, { method: "POST", headers, body: JSON.stringify(body) });
    expect(reply.status, await reply.text()).toBe(200);
  };
  const loan = borrower.getByRole("table", { name: "Your capacity" }).getByRole("row", { name: /ironwood-dev/ });
  const owner = await pageAs("owner");
  const names = ["grasp-0", "grasp-1", "grasp-2"];

  await test.step("asked with a size", async () => {
    await signIn(borrower, "requester", "/fit?shape=2x2x4");
    await expect(borrower.locator(".verdict")).toContainText("It may fit");
    await borrower.getByRole("link", { name: "ironwood-dev", exact: true }).click();
    await expect(borrower.getByLabel("Amount")).toHaveValue("16");
    await borrower.getByLabel("Reason").fill("Training a grasping policy.");
    await borrower.getByLabel("Last day").fill(inDays(7));
    await borrower.getByRole("button", { name: "Send request" }).click();
    await expect(borrower.getByRole("status")).toContainText("team-robotics");
  });

  await test.step("approved with a smaller one", async () => {
    await owner.goto("/requests");
    await owner.getByRole("link", { name: "Approve team-robotics on ironwood-dev" }).click();
    await expect(owner.getByLabel("Amount")).toHaveValue("16");
    await owner.getByLabel("Amount").fill("8");
    await applyChange(owner);
    await expect(async () => {
      await borrower.goto("/");
      expect(await loan.allTextContents()).toEqual([expect.stringContaining("8 chips")]);
    }).toPass();
    await checkPage(borrower);
  });

  await test.step("launched with the settings that Berth gives, and overrun", async () => {
    await loan.getByRole("link", { name: /^Launch settings/ }).click();
    const settings = (await borrower.locator("#launch").textContent()) ?? "";
    const flag = (name: string) => new RegExp(`--${name}=([\\w/-]+)`).exec(settings)?.[1];
    const constant = (name: string) => flag(name)?.toUpperCase().replaceAll("-", "_");
    for (const name of names) {
      await createVm({
        name,
        machineType: flag("machine-type"),
        scheduling: {
          provisioningModel: constant("provisioning-model"),
          onHostMaintenance: constant("maintenance-policy"),
        },
        reservationAffinity: {
          consumeReservationType: "SPECIFIC_RESERVATION",
          key: "compute.googleapis.com/reservation-name",
          values: [flag("reservation")],
        },
      });
    }
    await owner.goto("/?refresh=1");
    await expect(owner.locator("#attention")).toContainText("team-robotics uses 12 of 8 chips");
  });

  await test.step("extended", async () => {
    await borrower.getByLabel("New last day").fill(inDays(21));
    await borrower.getByRole("button", { name: "Ask to extend" }).click();
    await expect(borrower.getByText("asks to extend the loan")).toBeVisible();
    await owner.goto(`${IRONWOOD_DEV}/sharing`);
    await owner
      .getByRole("link", { name: /^Review extension/ })
      .first()
      .click();
    await owner.getByRole("button", { name: "Approve extension" }).click();
    await expect(owner).toHaveURL(/\/sharing#loans$/);
    const terms = await borrower.request.get(`${new URL(borrower.url()).pathname}?format=json`);
    expect(await terms.json()).toMatchObject({ amount: 8, until: inDays(21), is_waiting: false });
  });

  await test.step("given back, which removes nobody", async () => {
    await borrower.reload();
    await borrower.getByRole("button", { name: "Give it back" }).click();
    await expect(borrower.getByText("gives back the loan")).toBeVisible();
    await owner.reload();
    await owner
      .getByRole("link", { name: /^Review removal/ })
      .first()
      .click();
    await expect(owner.locator(".blocking")).toContainText("grasp-2");
    await expect(owner.getByRole("button", { name: /^Apply/ })).toHaveCount(0);
    expect((await simulator.sharing(IRONWOOD_DEV)).consumers).toEqual([NUMBER_OF["team-robotics"]]);
  });

  await test.step("removed, once its VMs are gone", async () => {
    await simulator.send("POST", `/_sim${IRONWOOD_DEV}`, { delete_vms: names });
    await owner.reload();
    await applyChange(owner);
    expect((await simulator.sharing(IRONWOOD_DEV)).consumers).toEqual([]);
    await borrower.reload();
    await expect(borrower.getByRole("status")).toContainText("This loan has ended");
    await borrower.goto("/");
    await expect(borrower.getByRole("heading", { name: "Your capacity", level: 1 })).toBeVisible();
    await expect(loan).toHaveCount(0);
  });
});

test("the demo's borrower starts with a loan and a map of their own VMs", async ({ page }) => {
  await signIn(page, "requester");
  await page.getByRole("link", { name: "trillium-serve", exact: true }).click();
  await expect(page.locator(".lead")).toHaveText("team-robotics runs 8 VMs on 1 sub-block, which is healthy.");
  await expect(page.getByRole("img", { name: /^Sub-block 0003, marked/ })).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(/team-(ranking|translate)/);
  await checkPage(page);
});

test("an owner onboards a project from the access matrix", async ({ page, simulator }) => {
  await signIn(page, "owner", "/access");
  await page.getByLabel("Project to onboard").fill("team-speech");
  await page.getByLabel("Same access as").fill("team-ranking");
  await page.getByRole("button", { name: "Review onboarding" }).click();
  await checkPage(page);
  await page.getByRole("button", { name: "Apply 2 additions" }).click();
  await expect(page.getByRole("status")).toHaveText("team-speech was added to 2 of 2 reservations.");
  await checkPage(page);
  expect(await simulator.patches()).toHaveLength(2);
});
