<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="24" columns="8">
 <image source="tiles.png" width="128" height="48"/>
 <tile id="10">
  <animation>
   <frame tileid="10" duration="140"/>
   <frame tileid="11" duration="140"/>
   <frame tileid="12" duration="140"/>
  </animation>
 </tile>
 <tile id="20">
  <animation>
   <frame tileid="20" duration="500"/>
   <frame tileid="21" duration="500"/>
  </animation>
 </tile>
</tileset>
