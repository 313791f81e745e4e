"""Langston's worlds: half sea, and a twentieth mountain."""

from types import MappingProxyType

from empire_port.creation.plan import Plan, usual_countries
from empire_port.editions.common.maker import SimpleMaker

_MOST_COUNTRIES = 32


class LangstonMaker(SimpleMaker):
    sizes = (32, 64, 128)
    factors = MappingProxyType(
        {
            "sort_countries": False,
            "max_btus": 127,
            "plague_one_spread": 32,
            # By the terrain attacked and then by the one left: the other way round from 2.0.
            "attack_mobility": [
                [125, 167, 208, 10700],
                [208, 250, 291, 10800],
                [291, 333, 375, 10900],
                [21300, 21300, 21400, 31900],
            ],
        }
    )
    sanctuary_efficiency = 20
    first_btus = 75

    def usual_plan(self) -> Plan:
        return Plan(
            power=self.power, wilderness=45, countries=min(_MOST_COUNTRIES, usual_countries(self.power))
        )
