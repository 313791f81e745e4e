"""The worlds of the two `empcre` programs."""

from types import MappingProxyType

from empire_port.creation.plan import Plan
from empire_port.editions.common.maker import SimpleMaker


class FirstMaker(SimpleMaker):
    sizes = (32, 64)
    minutes = range(30, 181, 30)
    factors = MappingProxyType({"sort_countries": False})
    sanctuary_efficiency = 100
    first_btus = 96

    def usual_plan(self) -> Plan:
        plan = Plan(power=self.power)
        plan.countries = 1 + plan.size // 8  # the deity, and four players or eight
        return plan
