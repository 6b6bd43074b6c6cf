import { rm } from "node:fs/promises";
import { installPackage } from "./environment.js";

export default async function setUp(): Promise<() => Promise<void>> {
  const project = await installPackage();
  process.env.GIFREPLAY_PROJECT = project;
  return () => rm(project, { recursive: true });
}
