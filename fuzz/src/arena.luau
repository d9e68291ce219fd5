pincer.on.message("cave", function(it) pincer.teleport(it.hero, { map = "cave" }) end)
pincer.on.message("mark", function(it) pincer.set_field(it.hero, "mark", it.data) end)
pincer.on.before_hit(function(hit) hit.damage += pincer.random(10) end)
