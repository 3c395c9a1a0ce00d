// Names from the simulator's demo world.

export const ROLES = ["owner", "viewer", "requester"] as const;
export type Role = (typeof ROLES)[number];

/** Single-project, and nothing blocks a change to it. */
export const IRONWOOD_DEV = "/projects/ml-infra-dev/zones/us-central1-c/reservations/ironwood-dev";
/** Shared, busy and partly degraded. */
export const IRONWOOD_TRAIN = "/projects/ml-infra-prod/zones/us-central1-c/reservations/ironwood-train";
/** Shared with `team-evals` and `example.com:legacy-ads`, which run nothing on it. */
export const V4_POOL = "/projects/ml-infra-dev/zones/us-central2-b/reservations/v4-pool";

export const NUMBER_OF = {
  "example.com:legacy-ads": "109483265714",
  "team-evals": "207594816373",
  "team-robotics": "491736082529",
  "team-speech": "726195483062",
  "team-vision": "318640927153",
} as const;
