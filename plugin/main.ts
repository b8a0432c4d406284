import { Plugin } from "obsidian";

export default class CatenaPlugin extends Plugin {}
