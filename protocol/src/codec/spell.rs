//! The records of areas, named effects, mana and the own hero's outlook.

use super::own::{ON_NO_MAP, on_a_map};
use super::{Cell, Reader, Write, cell_tag, private_tag};
use crate::{Angle, Area, DecodeError, EntityId, Mana, Outlook, Pace, Status};

pub(crate) fn write_area(area: &Area, tick: u32, out: &mut Vec<u8>) {
    out.record(cell_tag::AREA, |out| {
        out.varint(area.id.0);
        out.extend(Cell::spot_of(area.at));
        out.varints([area.by.map_or(0, |id| id.0), area.ability.into(), area.aim.0.into()]);
        out.varints([area.reach.max(0) as u32, area.width.max(0) as u32, area.follows.into()]);
        let spans = [(area.began, tick), (area.began, area.lands), (area.lands, area.ends)];
        out.varints(spans.map(|(from, to)| to.saturating_sub(from)));
    });
}

pub(crate) fn read_area(cell: Cell, tick: u32, mut record: Reader) -> Result<Area, DecodeError> {
    let length = |number: u32| i32::try_from(number).unwrap_or(i32::MAX);
    let mut area = Area {
        id: EntityId(record.varint()?),
        at: cell.point(record.array()?),
        by: Some(EntityId(record.varint()?)).filter(|id| id.0 != 0),
        ability: record.index()?,
        aim: Angle(record.varint()? as u16),
        reach: length(record.varint()?),
        width: length(record.varint()?),
        follows: record.varint()? & 1 == 1,
        began: tick.saturating_sub(record.varint()?),
        ..Area::default()
    };
    area.lands = area.began.saturating_add(record.varint()?);
    area.ends = area.lands.saturating_add(record.varint()?);
    Ok(area)
}

pub(crate) fn write_area_gone(id: EntityId, out: &mut Vec<u8>) {
    out.record(cell_tag::AREA_GONE, |out| out.varint(id.0));
}

/// All of one entity's named effects, which may be none.
pub(crate) fn write_statuses(id: EntityId, statuses: &[Status], tick: u32, out: &mut Vec<u8>) {
    out.record(cell_tag::STATUSES, |out| {
        out.varints([id.0, statuses.len() as u32]);
        for &Status { effect, stacks, ends, .. } in statuses {
            let left = if ends == Status::NEVER { 0 } else { ends.saturating_sub(tick) + 1 };
            out.varints([effect.into(), stacks.into(), left]);
        }
    });
}

pub(crate) fn read_statuses(
    tick: u32,
    mut record: Reader,
) -> Result<(EntityId, Box<[Status]>), DecodeError> {
    let on = EntityId(record.varint()?);
    let statuses = (0..record.varint()?).map(|_| {
        let (effect, stacks, left) = (record.index()?, record.index()?, record.varint()?);
        let ends = left.checked_sub(1).map_or(Status::NEVER, |left| tick.saturating_add(left));
        Ok(Status { on, effect, stacks, ends })
    });
    Ok((on, statuses.collect::<Result<_, _>>()?))
}

pub(crate) fn write_mana(mana: &Mana, out: &mut Vec<u8>) {
    let Mana { amount, since, max, regen } = *mana;
    out.record(private_tag::MANA, |out| out.varints([amount, since, max, regen]));
}

pub(crate) fn read_mana(mut record: Reader) -> Result<Mana, DecodeError> {
    let mut next = || record.varint();
    Ok(Mana { amount: next()?, since: next()?, max: next()?, regen: next()? })
}

pub(crate) fn write_outlook(outlook: &Outlook, out: &mut Vec<u8>) {
    let paces = outlook.paces.iter().take_while(|pace| pace.from != 0);
    out.record(private_tag::OUTLOOK, |out| {
        out.varints([outlook.stun_ends, outlook.channel_ends, paces.clone().count() as u32]);
        paces.for_each(|pace| out.varints([pace.from, pace.step as u32]));
    });
}

pub(crate) fn read_outlook(mut record: Reader) -> Result<Outlook, DecodeError> {
    let (stun_ends, channel_ends, count) = (record.varint()?, record.varint()?, record.varint()?);
    let mut outlook = Outlook { stun_ends, channel_ends, ..Outlook::default() };
    for pace in outlook.paces.iter_mut().take(count as usize) {
        *pace = Pace::new(record.varint()?, on_a_map(record.varint()?.into()).ok_or(ON_NO_MAP)?);
    }
    Ok(outlook)
}
