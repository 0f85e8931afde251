CREATE TABLE records (identity TEXT UNIQUE, age TEXT, is_product INTEGER, problem TEXT, json TEXT);
INSERT INTO records VALUES ('00042563008123', '2023-01-01 00000000000000fdc:12', 1, NULL,
'{"id":"fdc:12","name":"Zapple Bar","brand":"Glimmer","nutrients":{"energy_kcal":400.0},"kind":"branded","category":"Snack Bars","portions":[{"text":"1 bar","amount":40.0}],"barcode":"00042563008123","also":"Glimmer Foods","ingredients":"OATS, WHEY","in_english":false,"declared":{"contains":["milk"],"may_contain":["peanut"]},"published":"2023-01-01"}');
INSERT INTO records VALUES ('00000096385074', '2023-01-01 00000000000000fdc:15', 1, 'a value is impossible', 'Zapple Jam (fdc:15)');
