"""The three boards, and what follows from a change to them: echoes (6), settling (7) and income (8)."""

from collections import Counter

from tests.engine.literal.board import (
    ERAS,
    KINDS,
    Building,
    cell_named,
    domain_of,
    domains,
    highest,
    joins,
    name,
    shares_highest,
    ties,
    with_hamlets,
)


class World:
    def __init__(self, rules, players, buildings):
        self.rules, self.players = rules, players
        self.terrain = {(r, c): sign for r, row in enumerate(rules.map.rows) for c, sign in enumerate(row)}
        self.printed = [cell for cell, sign in self.terrain.items() if sign == "H"]
        self.seen = Counter()  # how often each rare rule has applied
        self.fresh = []  # tiles put on a board this turn
        self.happened = Counter()  # what rewards count (11.7), since they were last paid
        self.power = {}
        self.boards = {
            era: with_hamlets([self.read(entry) for entry in buildings if entry["era"] == era], self.printed)
            for era in ERAS
        }

    def read(self, entry):
        kind, at = entry["kind"], cell_named(entry["at"])
        printed = kind == "hamlet" and at in self.printed
        cubes = Counter(dict(enumerate(entry.get("cubes", []))))
        return Building(kind, at, entry.get("owner"), entry.get("ruin", False), printed, cubes)

    def buildings(self):
        """10"""
        entries = []
        for era in ERAS:
            for building in sorted(self.boards[era], key=lambda building: building.at):
                entry = {"era": era, "kind": building.kind, "at": name(building.at)}
                if building.colour != "C":
                    entry |= {"ruin": building.ruin} if era == "reason" else {"owner": building.owner}
                if building.cubes.total():
                    entry["cubes"] = [building.cubes[seat] for seat in range(self.players)]
                if building.cubes.total() or not building.printed:
                    entries.append(entry)
        return entries

    def value(self, kind):
        return getattr(self.rules.buildings, kind).value

    def everything(self):
        return [building for era in ERAS for building in self.boards[era]]

    def stock(self, kind):
        """1.3"""
        placed = sum(building.kind == kind and not building.printed for building in self.everything())
        return getattr(self.rules.buildings, kind).stock - placed

    def free_cubes(self, seat):
        """1.5"""
        return self.rules.cubes - sum((b.owner == seat) + b.cubes[seat] for b in self.everything())

    def standing_at(self, era, cell):
        return next(building for building in self.boards[era] if building.at == cell)

    def left_by(self, era, tile):
        """The board as a tile's arrival would leave it."""
        return with_hamlets([b for b in self.boards[era] if not b.cells & tile.cells] + [tile], self.printed)

    def put(self, era, tile):
        self.boards[era] = self.left_by(era, tile)
        self.fresh.append(tile)

    def remove(self, era, building):
        self.boards[era] = with_hamlets([b for b in self.boards[era] if b is not building], self.printed)

    def twin(self, building, era):
        """6.2"""
        for other in self.boards[era]:
            if (other.kind, other.at) == (building.kind, building.at) and (
                era == "reason" or other.owner == building.owner
            ):
                return other
        return None

    def copy_for(self, era, tile):
        """6.1"""
        if era == "faith":
            return Building(tile.kind, tile.at, tile.owner)
        return Building(tile.kind, tile.at, ruin=tile.colour != "C")

    def echo(self, origin, tile, upgraded):
        if tile.size == 1:
            return
        for era in ERAS[ERAS.index(origin) + 1 :]:
            echo = self.copy_for(era, tile)
            twin = self.twin(upgraded, era) if upgraded else None
            if stop := self.stop(era, echo, twin):
                self.seen[f"echo stopped by {stop}"] += 1
                return
            if twin and twin.colour == "C":
                echo.cubes = twin.cubes
                self.seen["cubes moved"] += bool(twin.cubes.total())
            destroyed = [b for b in self.boards[era] if b.cells & echo.cells and b is not twin and not b.printed]
            self.seen["paradox"] += bool(destroyed)
            self.seen["hamlet uncovered"] += any((b.cells - echo.cells) & set(self.printed) for b in destroyed)
            self.happened["paradox"] += len(destroyed)
            self.happened["join"] += joins(self.boards[era], self.left_by(era, echo), echo, twin)
            self.put(era, echo)
            if era == "faith":  # 6.5
                for building in destroyed:
                    if later := self.twin(building, "reason"):
                        self.seen["never existed"] += 1
                        self.remove("reason", later)

    def stop(self, era, echo, twin):
        """6.4: why an echo stops before a board, if it does."""
        if self.stock(echo.kind) == 0:
            return "stock"
        if echo.colour == "C":
            return None
        if era == "faith" and not twin and self.free_cubes(echo.owner) == 0:
            return "cubes"
        after = self.left_by(era, echo)
        if (era == "faith" or self.rules.readings.dominion_in_reason) and joins(self.boards[era], after, echo, twin):
            return "dominion"
        if era == "faith" and shares_highest(after, echo):
            return "hierarchy"
        return None

    def give_powers(self, before):
        """7.1, from the boards before the action."""
        self.power = {}
        for era, tied in ties(self.boards):
            for building in tied:
                by_era = self.rules.readings.power_by == "era"
                colour = {"might": "M", "faith": "R"}[era] if by_era else building.colour
                domain = domain_of(before[era], building)
                self.power[building] = sum(self.value(b.kind) for b in domain if b.colour == colour)

    def giving_way(self, seat):
        """7.3: the next tie's era and those of its buildings that may give way, or None."""
        for era, tied in ties(self.boards):
            self.seen["later tie"] += not any(building in self.power for building in tied)
            least = min(self.power.get(building, 0) for building in tied)
            weakest = [building for building in tied if self.power.get(building, 0) == least]
            return era, [building for building in weakest if building.owner == seat] or weakest
        return None

    def smaller(self, building):
        """7.4"""
        kinds = reversed(KINDS[building.colour][: building.size - 1])
        return next((kind for kind in kinds if self.stock(kind) > 0), None)

    def downsize(self, era, building, tile):
        """7.4 and 7.5. With no `tile`, the building is removed."""
        self.happened["downsizing"] += 1
        self.remove(era, building)
        if tile:
            self.put(era, tile)
        if building.size == 1:
            return
        for later in ERAS[ERAS.index(era) + 1 :]:
            building = self.twin(building, later)
            if not building:
                return
            self.remove(later, building)
            if tile and tile.size == 2 and self.stock(tile.kind) > 0:
                self.seen["twin replaced"] += 1
                self.put(later, self.copy_for(later, tile))
            else:
                self.seen["twin removed"] += 1

    def income(self, era):
        """8, by seat."""
        paid = [0] * self.players
        for domain in domains(self.boards[era]):
            civil = [building for building in domain if building.colour == "C"]
            if era == "reason":
                cubes = [sum(building.cubes[seat] for building in civil) for seat in range(self.players)]
                seats = [seat for seat, count in enumerate(cubes) if count == max(cubes) > 0]
                paying = [b for b in domain if b.colour != "C" and (self.rules.readings.ruins_score or not b.ruin)]
            else:
                top = highest(domain, "M" if era == "might" else "R")
                seats = [top[0].owner] if len(top) == 1 else []
                paying = civil
            for seat in seats:
                paid[seat] += sum(self.value(building.kind) for building in paying)
        return paid
