// Makes what the npm package has beyond the sources: type declarations and the licences.

import { execSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";

rmSync("types", { recursive: true, force: true });
execSync("tsc --project tsconfig.types.json", { stdio: "inherit" });
copyFileSync("src/sdk/messages.d.ts", "types/messages.d.ts");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../${licence}`, licence);
