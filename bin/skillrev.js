#!/usr/bin/env node
// @ts-check
import process from "node:process";
import { launch } from "./launch.js";

launch(process.argv.slice(2));
