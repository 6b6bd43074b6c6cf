import { execSync } from "node:child_process";
import { copyFile, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { LaunchOptions } from "@playwright/test";

export function fromXtask(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set: run this through \`cargo xtask\``);
  return value;
}

/**
 * With no GPU, Chromium composites in software, and every snapshot is a copy. "emulated" takes
 * the paths of a real GPU, slowly. "hardware" asks for the machine's own.
 */
export type Gpu = "software" | "emulated" | "hardware";

export function chromiumOptions(executablePath: string, gpu: Gpu): LaunchOptions {
  const flags = {
    software: "--disable-gpu",
    emulated:
      "--use-angle=swiftshader --ignore-gpu-blocklist --enable-gpu-rasterization " +
      "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader " +
      "--use-webgpu-adapter=swiftshader",
    hardware: "--enable-gpu",
  };
  return { executablePath, args: ["--disable-quic", ...flags[gpu].split(" ")] };
}

/** Makes a project outside the checkout, and installs the tarball in it as a user would. */
export async function installPackage(): Promise<string> {
  const project = await realpath(await mkdtemp(path.join(tmpdir(), "gifreplay-")));
  await writeFile(path.join(project, "package.json"), '{ "private": true, "type": "module" }');
  await copyFile(fromXtask("GIFREPLAY_TARBALL"), path.join(project, "gifreplay.tgz"));
  execSync("npm install --offline --no-audit --no-fund ./gifreplay.tgz", { cwd: project });
  return project;
}
