// Looks for an agent program on this computer, to offer it. None is run until the person has chosen it.
import type { Catena } from "../catena";
import { PROGRAMS, type Program } from "../model/providers";

export async function findPrograms({ programs }: Catena): Promise<Program[]> {
  const paths = await Promise.all(PROGRAMS.map((program) => programs.find(program)));
  return PROGRAMS.filter((_, index) => paths[index]);
}
