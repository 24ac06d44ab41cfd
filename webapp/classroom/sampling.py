"""Sample together: student number k holds draw k of a simulation that the room seeds."""

import zlib

from msgspec.structs import replace

from webapp.models.fit import Fit
from webapp.models.simulation import Simulating, Simulation, simulate
from webapp.query.address import Address
from webapp.query.names import read_part

AT_A_TIME = 50  # draws, so that arrivals share a result


def class_draws(fit: Fit, model: Address, room_token: str, students: int) -> Simulation:
    wanted, draws = read_part(Simulating, model), AT_A_TIME * (students // AT_A_TIME + 1)
    wanted = replace(wanted, simulate=wanted.simulate or "samples", draws=draws)
    return simulate(fit, wanted, zlib.crc32(room_token.encode()))
